((identifier) @use (#not-any-of? @use "null" "true" "false"))
(user_type) @typed
(package_header) @ignore
(import) @import
(value_argument . (identifier) @ignore . "=")

(class_declaration "interface" name: (_) @name) @interface
(class_declaration name: (_) @name (enum_class_body)) @enum
(class_declaration name: (_) @name) @class
(object_declaration name: (_) @name) @class
(type_alias type: (identifier) @name) @type
(function_declaration name: (_) @name) @function
(enum_entry (identifier) @name) @constant
(class_parameter ["val" "var"] (identifier) @name ":") @field
(class_parameter (identifier) @parameter ":")
(property_declaration (variable_declaration (identifier) @name)) @variable
(type_parameter (identifier) @type_parameter)
(object_literal (class_body) @members)
(function_declaration (modifiers (visibility_modifier "private"))) @private
(property_declaration (modifiers (visibility_modifier "private"))) @private

[(block) (lambda_literal) (anonymous_function) (for_statement) (catch_block) (when_expression)
 (secondary_constructor) (setter)] @scope
(variable_declaration (identifier) @variable)
(parameter (identifier) @parameter)
(catch_block (identifier) @parameter)
(setter (identifier) @parameter)

(navigation_expression . (_) @receiver (identifier) @member .)
(call_expression . (_) @call)
(infix_expression . (_) . (identifier) @member @call)
(assignment left: (_) @write)
(delegation_specifier (_) @inherit)

[(namespace_identifier) (destructor_name) (operator_name)] @use
(using_declaration) @import
(class_specifier name: (_) @name body: (_)) @class
(enum_specifier ["class" "struct"] name: (_) @name body: (_)) @enum
(namespace_definition name: (_) @name) @namespace
(alias_declaration name: (_) @name) @type
(concept_definition name: (_) @name) @type
(structured_binding_declarator (identifier) @variable)

; inherits: c

[(lambda_expression) (for_range_loop) (catch_clause) (if_statement)] @scope
(for_range_loop declarator: (_) @variable)
(optional_parameter_declaration declarator: (_) @parameter)
(template_parameter_list) @ignore

(qualified_identifier scope: (_) @qualifier name: (_) @member)
(field_initializer (field_identifier) @write)
(new_expression type: (_) @call)
(base_class_clause (_) @inherit)

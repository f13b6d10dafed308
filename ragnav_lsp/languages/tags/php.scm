(name) @use
(variable_name) @use.local
(namespace_name) @ignore
(argument name: (_) @ignore)
(namespace_use_declaration) @import

(class_declaration name: (_) @name) @class
(trait_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(enum_case name: (_) @name) @constant
(function_definition name: (_) @name) @function
(method_declaration name: (_) @name) @function
(const_element . (name) @name) @constant
(property_declaration (property_element name: (variable_name (name) @name))) @field
(property_promotion_parameter name: (variable_name (name) @name)) @field
(anonymous_class (declaration_list) @members)

[(anonymous_function) (arrow_function)] @scope
[(simple_parameter name: (_) @parameter) (variadic_parameter name: (_) @parameter)
 (property_promotion_parameter name: (_) @parameter)]
[(assignment_expression left: (variable_name) @assigned)
 (reference_assignment_expression left: (variable_name) @assigned)
 (list_literal (variable_name) @assigned) (catch_clause name: (_) @assigned)
 (static_variable_declaration name: (_) @assigned) (pair (variable_name) @assigned)
 (foreach_statement "as" (variable_name) @assigned)]

[(member_access_expression object: (_) @receiver name: (name) @member)
 (nullsafe_member_access_expression object: (_) @receiver name: (name) @member)]
[(member_call_expression object: (_) @receiver name: (name) @member @call)
 (nullsafe_member_call_expression object: (_) @receiver name: (name) @member @call)
 (scoped_call_expression scope: (_) @receiver name: (name) @member @call)]
(scoped_property_access_expression scope: (_) @receiver name: (variable_name (name) @member))
(class_constant_access_expression . (_) @receiver (name) @member .)
(function_call_expression function: (_) @call)
(object_creation_expression [(name) (qualified_name)] @call)
(assignment_expression left: (_) @write)
(augmented_assignment_expression left: (_) @write)
[(base_clause (_) @inherit) (class_interface_clause (_) @inherit) (use_declaration (_) @inherit)]
(named_type (_) @typed)

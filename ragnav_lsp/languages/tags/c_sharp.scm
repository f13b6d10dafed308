[(identifier) (implicit_parameter)] @use
(namespace_declaration name: (_) @ignore)
(file_scoped_namespace_declaration name: (_) @ignore)
(argument name: (_) @ignore)
(using_directive) @import

(class_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(struct_declaration name: (_) @name) @struct
(interface_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(enum_member_declaration name: (_) @name) @constant
(delegate_declaration name: (_) @name) @type
(method_declaration name: (_) @name) @function
(constructor_declaration name: (_) @name) @function
(local_function_statement name: (_) @name) @function
(property_declaration name: (_) @name) @property
(event_declaration name: (_) @name) @property
(record_declaration (parameter_list (parameter name: (_) @name) @field))
(field_declaration (variable_declaration (variable_declarator name: (_) @name))) @field
(event_field_declaration (variable_declaration (variable_declarator name: (_) @name))) @field
(type_parameter name: (_) @type_parameter)

[(block) (lambda_expression) (anonymous_method_expression) (for_statement) (foreach_statement)
 (catch_clause) (using_statement) (operator_declaration) (conversion_operator_declaration)
 (indexer_declaration) (switch_expression_arm)] @scope
(delegate_declaration parameters: (_) @scope)
(variable_declarator name: (_) @variable)
(parameter name: (_) @parameter)
(implicit_parameter) @parameter
(foreach_statement left: (identifier) @variable)
(declaration_expression name: (_) @variable)
(declaration_pattern name: (_) @variable)
(catch_declaration name: (_) @variable)

(member_access_expression expression: _ @receiver name: (_) @member)
(member_binding_expression name: (_) @member)
(qualified_name qualifier: (_) @qualifier name: (_) @member)
(initializer_expression (assignment_expression left: (identifier) @member))
(invocation_expression function: (_) @call)
(object_creation_expression type: (_) @call)
(assignment_expression left: (_) @write)
(base_list (_) @inherit)
(variable_declaration type: (_) @typed)
(parameter type: (_) @typed)
(property_declaration type: (_) @typed)
(method_declaration returns: (_) @typed)
(cast_expression type: (_) @typed)
(typeof_expression type: (_) @typed)
(nullable_type type: (_) @typed)
(array_type type: (_) @typed)
(type_argument_list (_) @typed)

[(identifier) (type_identifier)] @use
(type_identifier) @typed
[(package_declaration) (break_statement) (continue_statement)] @ignore
(labeled_statement . (identifier) @ignore)
(import_declaration) @import

(class_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(annotation_type_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(enum_constant name: (_) @name) @constant
(method_declaration name: (_) @name) @function
(constructor_declaration name: (_) @name) @function
(compact_constructor_declaration name: (_) @name) @function
(annotation_type_element_declaration name: (_) @name) @function
(field_declaration declarator: (variable_declarator name: (_) @name)) @field
(constant_declaration declarator: (variable_declarator name: (_) @name)) @constant
(record_declaration parameters: (_ (formal_parameter name: (_) @name) @property))
(type_parameter (type_identifier) @type_parameter)
(object_creation_expression (class_body) @members)
(enum_constant body: (_) @members)
(method_declaration (modifiers "private")) @private
(field_declaration (modifiers "private")) @private

[(block) (lambda_expression) (for_statement) (enhanced_for_statement) (catch_clause)
 (try_with_resources_statement) (switch_block)] @scope
(variable_declarator name: (_) @variable)
(formal_parameter name: (_) @parameter)
(catch_formal_parameter name: (_) @parameter)
(inferred_parameters (identifier) @parameter)
(lambda_expression parameters: (identifier) @parameter)
(enhanced_for_statement name: (_) @variable)
(resource name: (_) @variable)
(instanceof_expression name: (_) @variable)
(type_pattern (identifier) @variable)

(field_access object: (_) @receiver field: (_) @member)
(method_invocation object: (_) @receiver name: (_) @member)
(method_reference . (_) @receiver (identifier) @member @call .)
(element_value_pair key: (_) @member @call)
(scoped_identifier scope: (_) @qualifier name: (_) @member)
(scoped_type_identifier . (_) @qualifier (type_identifier) @member .)
(method_invocation name: (_) @call)
(object_creation_expression type: (_) @call)
(assignment_expression left: (_) @write)
(update_expression (_) @write)
(superclass (_) @inherit)
(super_interfaces (type_list (_) @inherit))
(extends_interfaces (type_list (_) @inherit))
(annotation name: (_) @typed)
(marker_annotation name: (_) @typed)

[(identifier) (field_identifier) (type_identifier) (shorthand_field_identifier)] @use
(type_identifier) @typed
[(lifetime) (label) (attribute_item) (inner_attribute_item)] @ignore
(token_tree) @raw
(use_declaration argument: (_) @import)

(function_item name: (_) @name) @function
(function_signature_item name: (_) @name) @function
(macro_definition name: (_) @name) @function
(struct_item name: (_) @name) @struct
(union_item name: (_) @name) @struct
(enum_item name: (_) @name) @enum
(enum_variant name: (_) @name) @constant
(trait_item name: (_) @name) @interface
(type_item name: (_) @name) @type
(associated_type name: (_) @name) @type
(mod_item name: (_) @name) @namespace
(const_item name: (_) @name) @constant
(static_item name: (_) @name) @variable
(field_declaration name: (_) @name) @field
(type_parameter name: (_) @type_parameter)
(impl_item type: (_) @owner) @members

[(block) (closure_expression) (match_arm) (for_expression) (if_expression) (while_expression)] @scope
(let_declaration pattern: (_) @locals) @value
(let_condition pattern: (_) @locals) @value
(for_expression pattern: (_) @locals value: (_) @value)
(parameter pattern: (_) @locals)
(closure_parameters [(identifier) (tuple_pattern) (reference_pattern) (mut_pattern)] @locals)
(match_pattern . (_) @locals)

(field_expression value: (_) @receiver field: (_) @member)
(field_initializer field: (_) @member @write)
(field_pattern name: (field_identifier) @member)
(scoped_identifier path: (_) @qualifier name: (_) @member)
(scoped_type_identifier path: (_) @qualifier name: (_) @member)
(call_expression function: (_) @call)
(macro_invocation macro: (_) @call)
(assignment_expression left: (_) @write)
(compound_assignment_expr left: (_) @write)
(impl_item trait: (_) @inherit)
(trait_item bounds: (trait_bounds (_) @inherit))

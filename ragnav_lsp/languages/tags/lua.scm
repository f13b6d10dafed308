(identifier) @use
[(label_statement) (goto_statement) (attribute)] @ignore

(function_declaration name: (_) @name) @function
(assignment_statement (variable_list . name: (_) @name)
 (expression_list . value: (function_definition))) @function
(field name: (identifier) @name value: (function_definition)) @function
(variable_declaration (assignment_statement (variable_list name: (_) @name) (expression_list) @value) @variable)
(variable_declaration (variable_list name: (_) @name) @variable)
(chunk (assignment_statement (variable_list name: (dot_index_expression) @name)) @variable)
(function_declaration "local") @private
(variable_declaration (_) @private)
(table_constructor) @members

[(block) (function_definition) (for_statement)] @scope
(parameters name: (_) @parameter)
(for_numeric_clause name: (_) @variable)
(for_generic_clause (variable_list name: (_) @variable))
(assignment_statement (variable_list name: (_) @assigned.global))

(dot_index_expression table: (_) @receiver field: (_) @member)
(method_index_expression table: (_) @receiver method: (_) @member)
(field . name: (identifier) @ignore . "=" value: [(string) (number) (true) (false) (identifier)
 (table_constructor) (function_call) (dot_index_expression) (binary_expression) (nil)])
(function_call name: (_) @call)

(variable_name) @use
(function_definition name: (word) @use)
(command_name (word) @use.function)
; An argument may name one of the file's functions, as that of `trap` does.
(command argument: (word) @use.function)

(function_definition name: (_) @name) @function
(declaration_command ["local" "declare" "typeset"] (variable_assignment name: (variable_name) @variable))
(declaration_command ["local" "declare" "typeset"] (variable_name) @variable)
(variable_assignment name: (variable_name) @assigned.global)
(for_statement variable: (_) @assigned)

(command_name (word) @call)

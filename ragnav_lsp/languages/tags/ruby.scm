(identifier) @use.callable
[(constant) (instance_variable) (class_variable) (global_variable)] @use

; A symbol may name a method, as in `before_action :load` or `map(&:name)`. `f(a:)` passes `a`.
(simple_symbol) @use
(bare_symbol (string_content) @use)
[(simple_symbol) @member (bare_symbol (string_content) @member)]
(pair key: (hash_key_symbol) @use.callable !value)

(class name: (_) @name) @class
(module name: (_) @name) @namespace
(method name: (setter name: (_) @name)) @function
(method name: (_) @name) @function
(singleton_method name: (_) @name) @function
(alias name: (_) @name) @function
(assignment left: (constant) @name) @constant
((call !receiver method: (_) @_word arguments: (_ (simple_symbol) @name @property))
 (#any-of? @_word "attr_reader" "attr_writer" "attr_accessor"))

[(block) (do_block) (lambda)] @scope
[(method_parameters (identifier) @parameter) (lambda_parameters (identifier) @parameter)
 (block_parameters (identifier) @parameter) (destructured_parameter (identifier) @parameter)]
[(optional_parameter name: (_) @parameter) (keyword_parameter name: (_) @parameter)
 (splat_parameter name: (_) @parameter) (hash_splat_parameter name: (_) @parameter)
 (block_parameter name: (_) @parameter)]
[(assignment left: (identifier) @assigned) (operator_assignment left: (identifier) @assigned)
 (left_assignment_list (identifier) @assigned) (rest_assignment (identifier) @assigned)
 (exception_variable (identifier) @assigned) (for pattern: (identifier) @assigned)]
(assignment left: [(instance_variable) (class_variable)] @assigned.member)
(operator_assignment left: [(instance_variable) (class_variable)] @assigned.member)
(left_assignment_list (instance_variable) @assigned.member)
(assignment left: (global_variable) @assigned.global)

(call receiver: (_) @receiver method: (_) @member)
(scope_resolution scope: (_) @qualifier name: (_) @member)
(call method: (_) @call)
((call receiver: [(constant) (scope_resolution)] @call method: (_) @_word) (#eq? @_word "new"))
(superclass (_) @inherit)
((call !receiver method: (_) @_word arguments: (_ (_) @inherit))
 (#any-of? @_word "include" "extend" "prepend"))

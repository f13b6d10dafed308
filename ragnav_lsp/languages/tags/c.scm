; Macros that stand for attributes would derail the parser.
; blank: (?:(?<=\bclass )|(?<=\bstruct ))[A-Z][A-Z0-9]*_[A-Z0-9_]+(?= \w+\s*(?:final\s*)?[:{])
; blank: (?<!define )\b[A-Z][A-Z0-9]*_[A-Z0-9_]+(?=[ ](?!const \W)[A-Za-z_][\w:]*[ *&]+[A-Za-z_][\w *&:]*[(;=])
; blank: ^[A-Z][A-Z0-9]*_[A-Z0-9_]+$

[(identifier) (field_identifier) (type_identifier)] @use
(type_identifier) @typed
(preproc_arg) @raw

(function_definition declarator: (_) @name) @function
(preproc_function_def name: (_) @name) @function
(preproc_def name: (_) @name) @constant
(type_definition type: (struct_specifier !name body: (_)) declarator: (type_identifier) @name) @struct
(type_definition declarator: (_) @name) @type
(struct_specifier name: (_) @name body: (_)) @struct
(union_specifier name: (_) @name body: (_)) @struct
(struct_specifier !name body: (_) @members)
(union_specifier !name body: (_) @members)
; An enumerator is in scope around its enum, so the enum's extent is its name alone.
(enum_specifier name: (_) @enum body: (_))
(enumerator name: (_) @name) @constant
((declaration declarator: (_) @name) @prototype (#match? @name "^[^=(]*\\w\\s*\\(\\s*[^*\\s]"))
((field_declaration declarator: (_) @name) @prototype (#match? @name "^[^=(]*\\w\\s*\\(\\s*[^*\\s]"))
(field_declaration declarator: (_) @name) @field
(declaration declarator: (_) @name) @variable
((declaration (storage_class_specifier) @_word) @elsewhere (#eq? @_word "extern"))
((translation_unit (_ (storage_class_specifier) @_word) @private) (#eq? @_word "static"))

[(compound_statement) (for_statement)] @scope
(parameter_declaration declarator: (_) @parameter)
(preproc_params (identifier) @parameter)

(field_expression argument: (_) @receiver field: (_) @member)
(field_designator (field_identifier) @member @write)
(call_expression function: (_) @call)
(assignment_expression left: (_) @write)
(update_expression argument: (_) @write)

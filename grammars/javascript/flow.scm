(field_definition property: (_) @declare.target value: (_)? @declare.value) @declare
[(class_declaration (class_heritage (_) @class.base)) (class (class_heritage (_) @class.base))] @class

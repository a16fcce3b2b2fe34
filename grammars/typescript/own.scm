; In TSX, `<T>value` is an element.
(type_assertion (_) @pass.value .) @pass

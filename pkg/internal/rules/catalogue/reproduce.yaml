# What a log says about where and how a command ran. A cause's location and command are made from it.
version: 1
rules:
  - id: make-enters-directory
    kind: context
    match: '^make(?:\[\d+\])?: Entering directory .(?P<make_directory>/[^'']*)''$'
    examples:
      match: "make[1]: Entering directory '/go/src/example.com/shop/api'"
      no_match: "make[1]: Leaving directory '/go/src/example.com/shop/api'"

  - id: make-leaves-directory
    kind: context
    forgets: [make_directory]
    match: '^make(?:\[\d+\])?: Leaving directory '
    examples:
      match: "make[1]: Leaving directory '/go/src/example.com/shop/api'"
      no_match: "make[1]: Entering directory '/go/src/example.com/shop/api'"

  - id: go-test-tags
    kind: context
    match: '^(?:\++ )?(?:\w+=\S* )*go test (?:.* )?--?tags[= ]["'']?(?P<go_tags>[\w.]+(?:,[\w.]+)*)'
    examples:
      match: '+ go test -v -tags=e2e,aws ./test/...'
      no_match: 'go test ./pkg/tags'

# Checks of Java projects whose findings have no "file:line:" form.
version: 1
rules:
  - id: spotbugs-finding
    category: build-failure
    stage: build
    retest: "no"
    # The text report of SpotBugs and FindBugs, and the line that their Maven plugin logs.
    match:
      - '^(?P<detail>[HML] [A-Z] \w+(?: \w+)?: .* At (?P<name>[\w$-]+\.java):\[lines? [\d-]+\])'
      - '^(?P<detail>(?:High|Medium|Low): .* At (?P<name>[\w$-]+\.java):\[lines? [\d-]+\].*)'
    subject: file/{name}
    summary: 'SpotBugs reports a bug in {name}: {detail}'
    examples:
      match:
        - 'M D DLS: Dead store to total in shop.Cart.sum()  At Cart.java:[line 12]'
        - '[ERROR] Medium: Unread field: shop.Cart.owner [shop.Cart] At Cart.java:[lines 8-9] URF_UNREAD_FIELD'
      no_match: '<Message>At Cart.java:[lines 1-9]</Message>'

  - id: unapproved-license
    category: build-failure
    stage: build
    retest: "no"
    # Apache RAT's report marks a file without a known license header with "!?????".
    match:
      - ' !\?\?\?\?\? (?P<name>\S+)$'
      - '^!\?\?\?\?\? /(?P<name>\S+)$'
    subject: file/{name}
    summary: '{name} has no approved license header'
    advice: 'Add the header, or exclude the file from Apache RAT.'
    examples:
      match:
        - 'target/rat.txt: !????? /src/shop/Cart.java'
        - ' !????? /src/shop/Cart.java'
      no_match: 'Files with !????? in front have no header'

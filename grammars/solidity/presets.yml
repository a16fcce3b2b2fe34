event-handlers:
  matches: ["contract A { receive() external payable {} }"]
  misses: ["contract A { function pay() external {} }"]
empty-catch:
  rule: { kind: catch_clause, has: { field: body, matches: empty } }
  matches: ["contract A { function f() public { try b.run() {} catch {} } }"]
  misses: ["contract A { function f() public { try b.run() {} catch { revert(); } } }"]

dynamic-eval:
  rule: { kind: member_expression, has: { field: property, regex: ^(delegatecall|callcode)$ } }
  matches: ["contract A { function f() public { target.delegatecall(data); } }"]
  misses: ["contract A { function f() public { target.staticcall(data); } }"]

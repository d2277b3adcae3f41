name: test_trigger_tool_change
description: Have the test's store add a file to the watched folder.
service:
  route: POST /api/admin/x/fixtures/tools
rights: [store.operate]
mutating: true

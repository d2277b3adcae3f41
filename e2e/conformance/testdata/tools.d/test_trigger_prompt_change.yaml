name: test_trigger_prompt_change
description: Have the test's store add a prompt to the watched folder.
service:
  route: POST /api/admin/x/fixtures/prompts
rights: [store.operate]
mutating: true

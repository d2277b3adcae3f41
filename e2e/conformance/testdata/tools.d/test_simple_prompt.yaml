kind: prompt
name: test_simple_prompt
description: A prompt without arguments.
text: This is a simple prompt for testing.

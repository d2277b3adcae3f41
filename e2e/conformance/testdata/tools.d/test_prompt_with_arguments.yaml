kind: prompt
name: test_prompt_with_arguments
description: A prompt with two arguments.
arguments:
  arg1: {description: First test argument., required: true}
  arg2: {description: Second test argument., required: true}
text: "Prompt with arguments: arg1='{arg1}', arg2='{arg2}'"

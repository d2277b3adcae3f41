# yaml-language-server: $schema=../tool.schema.json
kind: prompt
name: morning
title: Start the day
description: What needs doing in the shop today.
tools: [daily_briefing]
text: >-
  Call daily_briefing, and tell me in a few lines what needs doing today, the most urgent first.
  Suggest a next step for each, but change nothing until I say so.

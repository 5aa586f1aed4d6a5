# For Socket Mode. docs/setup.md says what to change for HTTP.
display_information:
  name: Riset
  description: A research teammate. Short, cited, checked reports in Indonesian and English.
features:
  bot_user:
    display_name: Riset
    always_online: true
  # Riset suggests prompts when someone opens it, in their language and for its settings.
  agent_view:
    agent_description: Researches a question and answers with a short report, in Indonesian or English. It cites its sources and checks each figure against them.
  app_home:
    home_tab_enabled: true
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  shortcuts:
    - name: Check with Riset
      type: message
      callback_id: riset-check
      description: Check this message’s claims and arithmetic
  slash_commands:
    - command: /riset
      description: Research a topic and get a cited report
      usage_hint: "[quick: | deep: | check:] topic"
      should_escape: true
oauth_config:
  scopes:
    bot:
      - commands
      - chat:write
      - app_mentions:read
      # Mark a reply as received.
      - reactions:write
      # Tell members from guests and from people of other organisations, and name a message's author.
      - users:read
      # Join a public channel, tell whether one is shared, and list a person's for App Home.
      - channels:join
      - channels:read
      - groups:read
      - im:read
      - mpim:read
      # Hear replies, edits and deletions in threads, and look for its own post before sending it again.
      - channels:history
      - groups:history
      - im:history
      - mpim:history
      # Read the files that people attach in its threads.
      - files:read
      # Post charts and exports.
      - files:write
      # Send the asker a report that its channel no longer takes.
      - im:write
      # Be an agent: suggest prompts, and show a thread's status with Slack's stop button.
      - assistant:write
settings:
  event_subscriptions:
    bot_events:
      - message.channels
      - message.groups
      - message.im
      - message.mpim
      - app_mention
      - agent_session_stopped
      - app_home_opened
  interactivity:
    is_enabled: true
  socket_mode_enabled: true
  org_deploy_enabled: false
  token_rotation_enabled: false

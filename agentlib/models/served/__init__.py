"""Models behind a server: Chat Completions, Responses and Ollama, and what the three share."""

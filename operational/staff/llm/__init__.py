"""The staff that asks a language model, through litellm."""

"""Thinking counts against the cap on a reply, so a model is asked for as little of it as it allows."""

from typing import Any

from operational.staff.llm.route import OLLAMA, Route, load_litellm


def least_thinking(route: Route) -> dict[str, Any]:
    """Return litellm's arguments for the least thinking, or none if the model is not known to think."""
    name, listed = route.name.rpartition("/")[2].lower(), load_litellm().model_cost
    if route.provider == OLLAMA:
        return {"think": "low" if "gpt-oss" in name else False}
    if "gpt-oss" in name:
        return {"reasoning_effort": "low"}
    # Servers differ in which of these keys they read.
    if "qwen3" in name and route.provider in ("openai", "hosted_vllm"):
        return {"reasoning_effort": "none", "extra_body": {"chat_template_kwargs": {"enable_thinking": False}}}
    facts = listed.get(f"{route.provider}/{route.name}") or listed.get(name) or {}
    if not facts.get("supports_reasoning"):
        return {}
    if "claude" in name:  # For older models, "low" means a budget of 1,024 tokens.
        return {"reasoning_effort": "low" if facts.get("thinking_always_on") else "none"}
    if "gemini" not in name and "gpt" not in name and facts["litellm_provider"] not in ("openai", "azure"):
        return {}  # Setting an effort could turn thinking on in a model that has it off.
    likely = {"none": route.provider in ("gemini", "vertex_ai"), "minimal": False, "low": True, "medium": True}
    efforts = (effort for effort in likely if facts.get(f"supports_{effort}_reasoning_effort", likely[effort]))
    return {"reasoning_effort": next(efforts, "high")}

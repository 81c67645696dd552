"""A provider's key goes only to that provider. Routes to real hosts are inspected, and never used."""

import pytest

from groundwork.problems import InputError
from operational.operations import doctrine_for
from operational.staff import LlmStaff
from operational.staff.llm.route import route_to
from tests.operational.battle import configured

PRIVATE = """
    OPENAI_API_KEY OPENAI_ADMIN_KEY OPENAI_ORGANIZATION OPENAI_ORG_ID OPENAI_PROJECT_ID ANTHROPIC_API_KEY
    ANTHROPIC_AUTH_TOKEN GEMINI_API_KEY GOOGLE_API_KEY PALM_API_KEY AZURE_API_KEY AZURE_OPENAI_API_KEY AZURE_AD_TOKEN
    AZURE_OPENAI_AD_TOKEN AZURE_AI_API_KEY GROQ_API_KEY OPENROUTER_API_KEY OR_API_KEY OLLAMA_API_KEY HOSTED_VLLM_API_KEY
    MISTRAL_API_KEY DEEPSEEK_API_KEY HF_TOKEN COHERE_API_KEY LITELLM_PROXY_API_KEY AWS_ACCESS_KEY_ID AWS_SESSION_TOKEN
    AWS_SECRET_ACCESS_KEY AWS_BEARER_TOKEN_BEDROCK VERTEXAI_CREDENTIALS VERTEXAI_PROJECT
"""
PREFIXES = """
    openai anthropic gemini azure azure_ai groq openrouter ollama ollama_chat hosted_vllm mistral deepseek huggingface
    cohere litellm_proxy bedrock sagemaker vertex_ai github_copilot chatgpt
"""
MODELS = ["my-local-model", "gpt-4o", "claude-haiku-4-5", "gemini-3.5-flash", "azure/command-r-plus"]


@pytest.fixture
def keys(server, monkeypatch):
    for name in PRIVATE.split():
        monkeypatch.setenv(name, f"private-{name}")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: private-gateway\nauthorization: Bearer private-bearer")


@pytest.mark.parametrize("given", ["", "given-for-this-server"])
@pytest.mark.parametrize("model", MODELS + [f"{prefix}/some-model" for prefix in PREFIXES.split()])
def test_another_server_gets_only_the_key_given_for_it(server, keys, monkeypatch, model, given):
    monkeypatch.setenv("STAVKA_API_KEY", given)
    staff = LlmStaff(model, server.address)
    staff.check()
    assert doctrine_for("attack", staff, configured()).doctrine.aggression == 0.83
    assert "private-" not in server.heard and given in server.heard


@pytest.mark.parametrize("prefix", ["friendliai", "litellm_proxy", "hosted_vllm", "lm_studio"])
def test_a_provider_without_a_key_does_not_borrow_openais(server, monkeypatch, prefix):
    monkeypatch.setenv(f"{prefix.upper().replace('FRIENDLIAI', 'FRIENDLI')}_API_BASE", server.address)
    for name in ("OPENAI_API_KEY", "OPENAI_PROJECT_ID", "STAVKA_API_KEY"):
        monkeypatch.setenv(name, f"private-{name}")
    LlmStaff(f"{prefix}/some-model").check()
    assert server.requests and "private-" not in server.heard


def test_without_an_address_the_provider_gets_its_own_key(server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.address)
    for name in ("OPENAI_API_KEY", "OPENAI_PROJECT_ID", "STAVKA_API_KEY"):
        monkeypatch.setenv(name, f"private-{name}")
    LlmStaff("gpt-4o").check()
    assert "private-OPENAI_API_KEY" in server.heard and "private-OPENAI_PROJECT_ID" in server.heard
    assert "STAVKA" not in server.heard


@pytest.mark.parametrize(
    ("model", "address", "provider", "key"),
    [
        ("gpt-4o", "https://api.openai.com/v1", "openai", None),
        ("too-new-for-litellm", "https://EU.api.openai.com:443/v1", "openai", None),
        ("anthropic/claude-haiku-4-5", "https://api.anthropic.com", "anthropic", None),
        ("gemini/gemini-3.5-flash", "https://generativelanguage.googleapis.com/v1beta", "gemini", None),
        ("azure/mine", "https://mine.openai.azure.com", "azure", None),
        ("openrouter/openai/gpt-oss-20b", "https://openrouter.ai/api/v1", "openrouter", None),
        ("ollama_chat/gpt-oss:20b", "https://ollama.com", "ollama_chat", None),
        ("bedrock/some-model", "https://bedrock-runtime.eu-west-1.amazonaws.com", "bedrock", None),
        ("groq/some-model", "https://api.groq.com/openai/v1", "groq", "private-GROQ_API_KEY"),
    ],
)
def test_the_providers_own_host_keeps_its_key(keys, monkeypatch, model, address, provider, key):
    monkeypatch.setenv("STAVKA_API_KEY", "given")
    route = route_to(model, address)
    assert (route.provider, route.api_base, route.key) == (provider, address, key)


@pytest.mark.parametrize(
    ("model", "address"),
    [
        ("gpt-4o", "http://api.openai.com/v1"),
        ("gpt-4o", "https://api.openai.com:8443/v1"),
        ("gpt-4o", "https://api.openai.com.example.org/v1"),
        ("gpt-4o", "https://api.openai.com@example.org/v1"),
        ("gpt-4o", "https://example.org/api.openai.com"),
        ("gpt-4o", "https://api.groq.com/openai/v1"),
        ("groq/some-model", "https://api.openai.com/v1"),
        ("bedrock/some-model", "https://bedrock-runtime.s3.amazonaws.com"),
        ("hosted_vllm/some-model", "https://example.org/v1"),
    ],
)
def test_a_host_that_only_looks_like_the_providers_does_not(keys, model, address):
    route = route_to(model, address)
    assert (route.provider, route.key) == ("openai", "none")


def test_a_server_that_wants_a_key_is_reported_with_where_to_put_it(server, keys):
    server.script({"status": 401, "text": "no"})
    with pytest.raises(InputError, match="STAVKA_API_KEY"):
        LlmStaff("local", server.address).check()


@pytest.mark.parametrize(
    ("model", "address"), [("gpt-4o", "https://api.openai.com/v1"), ("groq/some-model", "https://api.groq.com/v1")]
)
def test_the_providers_own_host_gets_the_given_key_if_there_is_no_other(server, monkeypatch, model, address):
    monkeypatch.setenv("STAVKA_API_KEY", "given")
    assert route_to(model, address).key == "given"

"""Presets, the settings file, and where keys go. Only the loopback server is ever called."""

import pytest

from sfcw import Predictor
from sfcw.backends import is_llm, preset_names
from sfcw.errors import BackendError, UsageError
from sfcw.llm.presets import find_preset, resolve
from sfcw.settings.options import Options

BUILT_IN = ["anthropic", "azure", "deepseek", "gemini", "llama.cpp", "local", "ollama", "openai", "vllm"]
KEYS = {
    "anthropic": "ANTHROPIC_API_KEY",
    "azure": "AZURE_OPENAI_API_KEY",
    "deepseek": "DEEPSEEK_API_KEY",
    "gemini": "GEMINI_API_KEY",
    "llama.cpp": "LLAMA_API_KEY",
    "openai": "OPENAI_API_KEY",
    "vllm": "VLLM_API_KEY",
}


def test_names():
    assert preset_names() == BUILT_IN
    assert all(map(is_llm, [*BUILT_IN, "langchain"]))
    assert not any(map(is_llm, [None, "none", "wordnet", "cilin", "nonsense"]))
    with pytest.raises(UsageError, match=r"'olama' is not among the backends: .*ollama"):
        Predictor(backend="olama")


@pytest.mark.parametrize("backend", [*KEYS, "ollama"])
def test_each_preset_sends_only_its_own_key(predictor, server, monkeypatch, backend):
    for name, variable in KEYS.items():
        monkeypatch.setenv(variable, f"key-of-{name}")
    monkeypatch.setenv("OPENAI_ORG_ID", "org-of-openai")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Secret: header-of-openai")
    assert predictor(backend=backend).predict("whacker").backend == backend
    (request,) = server.requests
    assert request.headers["authorization"] == ("Bearer none" if backend == "ollama" else f"Bearer key-of-{backend}")
    assert ("of-openai" in str(request.headers)) == (backend == "openai")


@pytest.mark.parametrize(
    ("backend", "address", "variable"),
    [
        ("openai", None, "OPENAI_API_KEY"),
        ("openai", "https://api.openai.com/v1/", "OPENAI_API_KEY"),
        ("openai", "http://api.openai.com/v1", "SFCW_API_KEY"),
        ("openai", "https://api.deepseek.com", "SFCW_API_KEY"),
        ("openai", "https://llm.example/v1", "SFCW_API_KEY"),
        ("openai", "http://127.0.0.1:11434/v1", "SFCW_API_KEY"),
        ("openai", "http://localhost:4000/v1", "OPENAI_API_KEY"),
        ("azure", "https://mine.openai.azure.com", "AZURE_OPENAI_API_KEY"),
        ("azure", "https://llm.example/v1", "SFCW_API_KEY"),
        ("vllm", "http://gpu.example:8000/v1", "VLLM_API_KEY"),
        ("vllm", "https://api.openai.com/v1", "SFCW_API_KEY"),
    ],
)
def test_which_key_an_address_gets(backend, address, variable):
    assert resolve(backend, find_preset(backend), None, address).key_variable == variable


def test_a_key_for_the_given_address_comes_first(predictor, server, client, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "key-of-openai")
    monkeypatch.setenv("SFCW_API_KEY", " key-of-server\n")
    predictor().predict("whacker")
    assert server.requests[0].headers["authorization"] == "Bearer key-of-server"


def test_a_hosted_provider_names_its_missing_key():
    with pytest.raises(BackendError, match="anthropic needs a key; set ANTHROPIC_API_KEY"):
        resolve("anthropic", find_preset("anthropic"), None, None).read_key()


def test_moving_a_built_in_preset_does_not_move_its_key(home):
    (home / "settings.toml").write_text('[backends.openai]\nbase_url = "https://llm.example/v1"')
    assert find_preset("openai").api_key_env == "SFCW_API_KEY"


@pytest.mark.parametrize(
    ("backend", "variable", "path"),
    [("azure", "AZURE_OPENAI_ENDPOINT", "/openai/v1"), ("openai", "OPENAI_BASE_URL", "")],
)
def test_an_address_from_the_environment(predictor, server, monkeypatch, backend, variable, path):
    monkeypatch.setenv(variable, server.url.removesuffix("v1"))
    predictor(backend=backend, base_url=None).predict("whacker")
    assert server.requests[0].path == f"{path}/chat/completions"


def test_no_secret_is_stored(predictor, server, client, sfcw, home, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    predictor(base_url=server.url.replace("//", "//me:secret@")).predict("whacker")
    sfcw("cache", "export", home / "replies" / "exported.jsonl")
    stored = b"".join(file.read_bytes() for file in (home / "replies").iterdir())
    assert b"hammer" in stored
    assert b"secret" not in stored


def test_a_users_preset_and_defaults(server, home, monkeypatch):
    monkeypatch.setenv("LAB_KEY", "key-of-lab")
    (home / "settings.toml").write_text(
        f"""
        [defaults]
        kb = "starter"
        scorer = "sfcw"
        backend = "lab"
        model = "large"

        [backends.lab]
        base_url = "{server.url}"
        api_key_env = "LAB_KEY"
        model = "small"
        settings = {{ temperature = 0.5, top_k = 1 }}
        """
    )
    assert Predictor().predict("whacker").backend == "lab"
    (request,) = server.requests
    assert request.headers["authorization"] == "Bearer key-of-lab"
    assert request.body.items() >= {"model": "large", "temperature": 0.5, "top_k": 1}.items()
    assert Options.load(backend="openai").model is None
    assert Options.load().replace(backend="openai").model is None
    assert Options.load(replay="file").backend is None


@pytest.mark.parametrize(
    ("settings", "options", "cause"),
    [
        ("", {"backend": "vllm"}, "vllm needs a model; pass --model"),
        ("", {"backend": "azure", "model": "m"}, "set AZURE_OPENAI_ENDPOINT"),
        ("", {"backend": "ollama", "base_url": "localhost:11434"}, "must be a URL"),
        ('[backends.lab]\napi_key = "sk-1"', {"backend": "lab"}, "unknown field `api_key`"),
        ('backend = "ollama"', {}, r"put settings under \[defaults\]"),
    ],
)
def test_bad_settings(home, settings, options, cause):
    (home / "settings.toml").write_text(settings)
    with pytest.raises(UsageError, match=cause):
        Predictor(**options)

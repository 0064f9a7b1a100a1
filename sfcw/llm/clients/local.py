"""A Hugging Face chat model, run in this process."""

import threading
from collections.abc import Sequence

from sfcw.errors import BackendError, DataError
from sfcw.llm.clients.base import ChatBackend
from sfcw.llm.records import Prompt, Reply
from sfcw.resources.hub import model_location

_FIELDS_IN_A_REPLY = 4
"""The preset's token limit is for one field."""


class LocalBackend(ChatBackend):
    required = ("model",)
    batch_size = 8
    needs_network = False

    def connect(self) -> None:
        try:
            import torch
            from transformers import AutoModelForCausalLM, AutoTokenizer
        except ImportError:
            raise BackendError("the local backend needs torch; install sfcw with its extra `local`") from None
        name, offline = self.endpoint.model, self.options.offline
        accelerator = torch.accelerator.current_accelerator() if torch.accelerator.is_available() else None
        try:
            location = model_location(name or "", offline=offline)
            self._tokenizer = AutoTokenizer.from_pretrained(
                location, padding_side="left", local_files_only=offline, trust_remote_code=False
            )
            # Most CPUs are slow at half precision, and its results depend more on the rest of the batch.
            self._model = AutoModelForCausalLM.from_pretrained(
                location,
                dtype="auto" if accelerator else torch.float32,
                local_files_only=offline,
                trust_remote_code=False,
            ).to(accelerator or "cpu")
        except DataError as error:
            raise BackendError(f"cannot load {name}: {error}") from None
        except (OSError, ValueError) as error:
            cause = str(error).partition("\n")[0]
            raise BackendError(f"cannot load {name} ({cause}); give --model a model's name or folder") from None
        if not self._tokenizer.chat_template:
            raise BackendError(f"{name} is not a chat model; give --model an instruction-tuned one")
        self._tokenizer.pad_token = self._tokenizer.pad_token or self._tokenizer.eos_token
        self._running = threading.Lock()

    def replies(self, prompts: Sequence[Prompt]) -> list[Reply]:
        tokenizer, padding = self._tokenizer, self._tokenizer.pad_token_id
        settings = self.endpoint.extra_settings | self.endpoint.settings
        if "max_new_tokens" in settings and any(prompt.schema for prompt in prompts):
            settings["max_new_tokens"] *= _FIELDS_IN_A_REPLY
        with self._running:
            inputs = tokenizer.apply_chat_template(
                [[{"role": "user", "content": prompt.text}] for prompt in prompts],
                add_generation_prompt=True,
                enable_thinking=False,
                padding=True,
                return_dict=True,
                return_tensors="pt",
            ).to(self._model.device)
            outputs = self._model.generate(**inputs, pad_token_id=padding, **settings)
            written = outputs[:, inputs["input_ids"].shape[1] :].tolist()
            return list(map(self._reply, written, inputs["attention_mask"].sum(1).tolist()))

    def _reply(self, tokens: list[int], input_tokens: int) -> Reply:
        stops = self._model.generation_config.eos_token_id
        stops = {self._tokenizer.eos_token_id, *(stops if isinstance(stops, list) else [stops])}
        length = next((place for place, token in enumerate(tokens) if token in stops), len(tokens))
        text = self._tokenizer.decode(tokens[:length], skip_special_tokens=True)
        return Reply(text, input_tokens, length, truncated=length == len(tokens))

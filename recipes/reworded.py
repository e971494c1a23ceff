"""Copies of the training text in which a masked language model has replaced some words.

They carry no labels. The teacher labels them, so the student meets triggers and contexts that no corpus has.
"""

from collections.abc import Sequence

import torch
import transformers

from corevent import Document

_PIECE_SUBWORDS, _BATCH_PIECES = 254, 64
_MASKED_SHARE = 0.25
# Flattened a little, since the likeliest word is often the one that was there.
_CHOICES, _TEMPERATURE = 64, 1.3
_SPACE = "Ġ"


def copies(texts: Sequence[str], roberta: str, count: int) -> list[Document]:
    """Reword each text `count` times, with a RoBERTa model."""
    rewriter = _Rewriter(roberta)
    spelt = rewriter.tokenizer([*texts] * count, add_special_tokens=False, verbose=False)["input_ids"]
    pieces = [(ids, start) for ids in spelt for start in range(0, len(ids), _PIECE_SUBWORDS)]
    pieces.sort(key=lambda piece: min(len(piece[0]) - piece[1], _PIECE_SUBWORDS))
    torch.manual_seed(0)
    for first in range(0, len(pieces), _BATCH_PIECES):
        batch = pieces[first : first + _BATCH_PIECES]
        rows = rewriter.reword([ids[start : start + _PIECE_SUBWORDS] for ids, start in batch])
        for (ids, start), row in zip(batch, rows, strict=True):
            ids[start : start + _PIECE_SUBWORDS] = row
    reworded = rewriter.tokenizer.backend_tokenizer.decode_batch(spelt)
    return [Document(text, id=f"reworded:{number}", annotated=()) for number, text in enumerate(reworded)]


class _Rewriter:
    def __init__(self, name: str) -> None:
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        self._model = transformers.AutoModelForMaskedLM.from_pretrained(name, attn_implementation="eager")
        self._model.to(self._device, torch.bfloat16)
        subwords = self.tokenizer.convert_ids_to_tokens(range(len(self.tokenizer)))
        words = [each[0] == _SPACE and each[1:].isalpha() and each[1:].isascii() for each in subwords]
        self._opens_word = torch.tensor(words, device=self._device)
        endings = [each[0] != _SPACE and each[0].isalnum() for each in subwords]
        self._continues_word = torch.tensor(endings, device=self._device)

    @torch.inference_mode()
    def reword(self, rows: list[list[int]]) -> list[list[int]]:
        """Mask some of the words that are one subword long, and draw others in their place."""
        tokenizer = self.tokenizer
        framed = [torch.tensor([tokenizer.cls_token_id, *row, tokenizer.sep_token_id]) for row in rows]
        ids = torch.nn.utils.rnn.pad_sequence(framed, True, tokenizer.pad_token_id).to(self._device)
        whole = self._opens_word[ids] & ~self._continues_word[ids].roll(-1, 1)
        masked = whole & (torch.rand(ids.shape, device=self._device) < _MASKED_SHARE)
        hidden = ids.masked_fill(masked, tokenizer.mask_token_id)
        states = self._model.roberta(hidden, attention_mask=(ids != tokenizer.pad_token_id).long())[0]
        logits = self._model.lm_head(states[masked]).float().masked_fill(~self._opens_word, -torch.inf)
        best = logits.topk(_CHOICES)
        ids[masked] = best.indices.gather(1, (best.values / _TEMPERATURE).softmax(1).multinomial(1))[:, 0]
        return [new[1 : len(row) + 1] for new, row in zip(ids.tolist(), rows, strict=True)]

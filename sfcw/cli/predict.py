"""`sfcw predict`: one word or synset."""

import argparse

from sfcw.cli.display import describe
from sfcw.cli.options import add_prediction_options, options_from, part_of_speech
from sfcw.cli.running import open_predictor
from sfcw.errors import SfcwError
from sfcw.query import is_sense_id


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("word", metavar="WORD|ID", help="a word, or a synset: wn:02084071n, bn:00015267n, dog.n.01")
    parser.add_argument("-d", "--definition", help="what the word means")
    parser.add_argument("--context", metavar="TEXT", help="a sentence that uses the word")
    parser.add_argument(
        "--sense", type=_sense_id, metavar="ID", help="one of its senses, by the id that a result gives"
    )
    parser.add_argument("--pos", type=part_of_speech, metavar="n|v|a|r", help="its part of speech")
    parser.add_argument("--synonyms", metavar="WORDS", help="comma-separated, in place of the backend's")
    parser.add_argument("--hypernyms", metavar="WORDS", help="comma-separated, in place of the backend's")
    parser.add_argument("--translations", metavar="WORDS", help="its equivalents in HowNet's other language")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    add_prediction_options(parser)


def run(args: argparse.Namespace) -> int:
    keys = ("word", "definition", "context", "sense", "pos", "synonyms", "hypernyms", "translations")
    row = {key: getattr(args, key) for key in keys}
    predictor = open_predictor(options_from(args))
    (prediction,) = predictor.predict_many([row])
    if predictor.usage.planned_calls:
        return 0  # A dry run's answer lacks what it did not ask for.
    if args.json:
        print(prediction.to_json())
    elif not prediction.error:
        print(describe(prediction))
    if prediction.error:
        raise SfcwError(prediction.error)
    return 0


def _sense_id(text: str) -> str:
    if not is_sense_id(text):
        raise argparse.ArgumentTypeError(f"{text!r} is no sense's id, such as en:dog:02084071n")
    return text

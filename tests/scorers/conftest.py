import pytest

ANIMALS = {"鸡": "bird|禽", "鸭": "bird|禽", "牛": "livestock|牲畜", "羊": "livestock|牲畜", "鱼": "fish|鱼"}
PRODUCTS = {"肉": "food|食品 flesh|肉", "场": "InstitutePlace|场所 foster|饲养", "贩": "human|人 sell|卖"}


@pytest.fixture
def write(tmp_path):
    def write_text(name, *lines):
        (tmp_path / name).write_text("\n".join([*lines, ""]), "utf-8")
        return tmp_path / name

    return write_text


@pytest.fixture(params=["without a model", "with MiniLM"])
def vectors(request):
    return request.getfixturevalue("minilm") if request.param == "with MiniLM" else "none"


@pytest.fixture(scope="session")
def shared_indexes(tmp_path_factory):
    return tmp_path_factory.mktemp("scorer-indexes")


@pytest.fixture
def starter(home, shared_indexes):
    """Settings for the starter lexicon, which is indexed and embedded once for all tests."""
    (home / "indexes").symlink_to(shared_indexes)
    return {"kb": "starter", "backend": "none", "offline": True}


@pytest.fixture
def chinese(write):
    """Settings for a lexicon of sets: each animal, and each of its compounds but 鸭肉."""
    words = ANIMALS | {a + p: f"{PRODUCTS[p]} {ANIMALS[a]}" for a in ANIMALS for p in PRODUCTS}
    rows = [f"{word}\t{sememes}" for word, sememes in words.items() if word != "鸭肉"]
    return {"kb": write("chinese.tsv", "word\tsememes", *rows), "backend": "none", "offline": True}

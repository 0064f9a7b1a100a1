"""A small knowledge base, and a text in CoNLL-U that needs no spaCy."""

from importlib.util import find_spec

import pytest

KNOWLEDGE = """word,pos,definition,kdml
child,n,a young person,{human|人:modifier={child|少儿}}
eat,v,take in food,{eat|吃}
ice,n,frozen water,{ice|冰}
cream,n,the fat of milk,{food|食品}
ice cream,n,a frozen dessert,{food|食品:modifier={cold|冷}}
give,v,hand over,{give|给}
give up,v,abandon,{abandon|放弃}
go,v,move,{go|去}
go to,v,attend,{engage|从事}
plan,n,a scheme,{plans|规划}
school,n,a place for teaching,{InstitutePlace|场所}
doctor,n,one who heals,{human|人:domain={medical|医}}
医生,n,治病的人,{human|人:domain={medical|医}}
"""
CONLLU = """# sent_id = a
# text = Children ate ice creams.
1	Children	child	NOUN	NNS	Number=Plur	2	nsubj	_	_
2	ate	eat	VERB	VBD	_	0	root	_	Note=x
3	ice	ice	NOUN	NN	_	4	compound	_	_
4	creams	cream	NOUN	NNS	_	2	obj	_	SpaceAfter=No
5	.	.	PUNCT	.	_	2	punct	_	_

# sent_id = b
1-2	Don't	_	_	_	_	_	_	_	_
1	Do	do	AUX	_	_	3	aux	_	_
2	n't	not	PART	_	_	3	advmod	_	_
3	give	give	VERB	_	_	0	root	_	_
3.1	it	it	PRON	_	_	_	_	_	_
4	plans	plan	NOUN	_	_	3	obj	_	_
5	up	up	ADP	_	_	3	compound:prt	_	SpaceAfter=No
6	;	;	PUNCT	_	_	3	punct	_	_
7	go	go	VERB	_	_	3	parataxis	_	_
8	to	to	ADP	_	_	9	case	_	_
9	school	_	NOUN	_	_	7	obl	_	_

"""


@pytest.fixture(autouse=True)
def folder(tmp_path, home, monkeypatch):
    """The working folder, with settings under which only `kb.csv` answers."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "kb.csv").write_text(KNOWLEDGE, "utf-8")
    (tmp_path / "in.conllu").write_text(CONLLU, "utf-8")
    with (home / "settings.toml").open("a") as settings:
        settings.write('kb = "kb.csv"\nbackend = "none"\nscorer = "sfcw"\nfallback = "none"\n')
    return tmp_path


@pytest.fixture
def spacy():
    for module in ("spacy", "en_core_web_sm", "zh_core_web_sm"):
        if not find_spec(module):
            pytest.skip(f"needs {module}")
    return pytest.importorskip("spacy")

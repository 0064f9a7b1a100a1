from itertools import combinations
from xml.etree import ElementTree

from hypothesis import given
from support.trees import trees

from sfcw import Predictor
from sfcw.sememes import parse_kdml
from sfcw.sememes.drawing import tree_svg


def texts(svg, kind):
    return [text.text for text in ElementTree.fromstring(svg).iterfind(f".//{{*}}text[@class='{kind}']")]


def test_roles_stand_on_edges_and_labels_stay_text():
    svg = tree_svg(parse_kdml("{tool|用具:{measure|测量:content={<b>&|水},<i>={~}}}"))
    assert texts(svg, "role") == ["content", "<i>"]
    assert sorted(texts(svg, "name")) == ["<b>&", "measure", "tool", "~"]


@given(trees)
def test_each_node_has_a_box_of_its_own_within_the_picture(tree):
    svg = ElementTree.fromstring(tree_svg(tree))
    boxes = [[float(box.get(name)) for name in ("x", "y", "width", "height")] for box in svg.iterfind(".//{*}rect")]
    assert len(boxes) == tree.size
    for x, y, width, height in boxes:
        assert 0 <= x <= float(svg.get("width")) - width
        assert 0 <= y <= float(svg.get("height")) - height
    for left, right in combinations(sorted(boxes), 2):
        assert left[1] != right[1] or left[0] + left[2] < right[0]


def test_a_notebook_shows_the_pages_drawing(client):
    prediction = Predictor(kb="starter", scorer="sfcw").predict("<script>", "a doctor")
    (drawing,) = client.post("/v1/drawings", json={"kdml": [prediction.kdml]}).json()["svg"]
    assert drawing in prediction._repr_html_()
    assert "<script>" not in prediction._repr_html_()


def test_a_notebook_says_when_there_is_no_tree():
    shown = Predictor(kb="starter", scorer="sfcw").predict("qzxv")._repr_html_()
    assert "abstained" in shown
    assert "<svg" not in shown

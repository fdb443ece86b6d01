"""The same two invented papers in every format, and a small PDF writer."""

import json
import math

TITLES = ["Counting newts by torchlight in café ponds", "Ice thickness and winter oxygen"]
ABSTRACTS = ["Night counts found twice as many newts.", "Oxygen fell quickly under snow."]
AUTHORS = [("Jörg Müller", "Ann Lee"), ("Bo Chen",)]

BIBTEX = """@article{muller2019,
  author = {Müller, Jörg and Ann Lee},
  title = {Counting {newts} by torchlight
           in café ponds},
  abstract = "Night counts found twice as many newts.",
  journal = {Pond Studies}, year = 2019, doi = {10.5555/Pond.1}, keywords = {newts, torchlight},
}
@Article{chen2020,
  Author = {Chen, Bo}, Title = {Ice thickness and winter oxygen}, Date = {2020-11-25},
  Journaltitle = {Pond Studies}, Abstract = {Oxygen fell quickly under snow.}
}
"""
RIS = """TY  - JOUR
TI  - Counting newts by torchlight
in café ponds
AU  - Müller, Jörg
AU  - Lee, Ann
AB  - Night counts found twice as many newts.
T2  - Pond Studies
PY  - 2019
DO  - 10.5555/Pond.1
KW  - newts
torchlight
ER  -

TY  - JOUR
T1  - Ice thickness and winter oxygen
A1  - Chen, Bo
N2  - Oxygen fell quickly under snow.
JO  - Pond Studies
Y1  - 2020/11/25/
ER  -
"""
MEDLINE = """PMID- 101
OWN - NLM
DP  - 2019 May
TI  - Counting newts by torchlight
      in café ponds
LID - e12 [pii]
LID - 10.5555/Pond.1 [doi]
AB  - Night counts found twice as many newts.
FAU - Müller, Jörg
AU  - Müller J
FAU - Lee, Ann
AU  - Lee A
JT  - Pond Studies
OT  - newts
OT  - torchlight

PMID- 102
OWN - NLM
DP  - 2020
TI  - Ice thickness and winter oxygen
AB  - Oxygen fell quickly under snow.
FAU - Chen, Bo
JT  - Pond Studies
"""
WEB_OF_SCIENCE = """FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Muller, J
   Lee, A
AF Müller, Jörg
   Lee, Ann
TI Counting newts by torchlight
   in café ponds
SO Pond Studies
DE newts; torchlight
AB Night counts found twice as many newts.
TC 7
PY 2019
DI 10.5555/Pond.1
UT WOS:001
ER

PT J
AF Chen, Bo
TI Ice thickness and winter oxygen
SO Pond Studies
AB Oxygen fell quickly under snow.
CR Muller J, 2019, POND STUD, V3, P1
   Other A, 1999, ELSEWHERE, V1, P2
PY 2020
UT WOS:002
ER

EF
"""
ROWS = [
    ["Authors", "Title", "Year", "Source title", "DOI", "Abstract", "Author Keywords"],
    [
        "Müller, Jörg; Lee, Ann",
        TITLES[0],
        "2019",
        "Pond Studies",
        "10.5555/Pond.1",
        ABSTRACTS[0],
        "newts; torchlight",
    ],
    ["Chen, Bo", TITLES[1], "2020", "Pond Studies", "", ABSTRACTS[1], ""],
]
CSV = "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in ROWS)
WEB_OF_SCIENCE_TABLE = "PT\tAF\tTI\tPY\tSO\tDI\tAB\tDE\n" + "".join(
    "\t".join(["J", *row, "\n"]) for row in ROWS[1:]
)
_OWN = [
    {"id": "a", "year": 2019, "doi": "https://doi.org/10.5555/Pond.1", "keywords": ["newts", "torchlight"]},
    {"_id": "b", "year": "2020"},
]
JSON_LINES = "".join(
    json.dumps(
        own | {"title": title, "abstract": abstract, "authors": authors, "venue": "Pond Studies"},
        ensure_ascii=False,
    )
    + "\n"
    for own, title, abstract, authors in zip(_OWN, TITLES, ABSTRACTS, AUTHORS, strict=True)
)
CSL = json.dumps(
    [
        {
            "id": f"item{index}",
            "type": "article-journal",
            "title": TITLES[index],
            "abstract": ABSTRACTS[index],
            "author": [dict(zip(("given", "family"), name.split(), strict=True)) for name in AUTHORS[index]],
            "issued": {"date-parts": [[2019 + index, 5]]},
            "container-title": "Pond Studies",
        }
        | ({} if index else {"DOI": "10.5555/Pond.1", "keyword": "newts,torchlight"})
        for index in range(2)
    ],
    indent=2,
    ensure_ascii=False,
)
OPENALEX = json.dumps(
    {
        "meta": {"count": 2},
        "results": [
            {
                "id": f"https://openalex.org/W{index}",
                "doi": None if index else "https://doi.org/10.5555/Pond.1",
                "display_name": TITLES[index],
                "publication_year": 2019 + index,
                "authorships": [{"author": {"id": None, "display_name": name}} for name in AUTHORS[index]],
                "primary_location": {"source": {"display_name": "Pond Studies"}},
                "abstract_inverted_index": dict(
                    sorted((word, [at]) for at, word in enumerate(ABSTRACTS[index].split()))
                ),
                "keywords": [] if index else [{"display_name": "newts"}, {"display_name": "torchlight"}],
                "referenced_works": ["https://openalex.org/W0"] * index,
            }
            for index in range(2)
        ],
    },
    indent=1,
    ensure_ascii=False,
)
ENDNOTE_TAGGED = """%0 Journal Article
%A Müller, Jörg
%A Lee, Ann
%T Counting newts by torchlight
in café ponds
%J Pond Studies
%D 2019
%R 10.5555/Pond.1
%K newts
torchlight
%X Night counts found twice as many newts.

%0 Conference Paper
%T Ice thickness and winter oxygen
%A Chen, Bo
%B Pond Studies
%8 November 2020
%X Oxygen fell quickly under snow.
"""
ENDNOTE_XML = """<?xml version="1.0" encoding="UTF-8" ?><xml><records>
<record><contributors><authors><author><style face="normal">Müller, Jörg</style></author>
<author>Lee, Ann</author></authors></contributors>
<titles><title><style>Counting </style><style face="italic">newts</style> by torchlight in café ponds</title>
<secondary-title>Pond Studies</secondary-title></titles><dates><year>2019</year></dates>
<keywords><keyword>newts</keyword><keyword>torchlight</keyword></keywords>
<electronic-resource-num>10.5555/Pond.1</electronic-resource-num>
<abstract>Night counts found&#xD;twice as many newts.</abstract></record>
<record><contributors><authors><author>Chen, Bo</author></authors></contributors>
<titles><title>Ice thickness and winter oxygen</title></titles>
<periodical><full-title>Pond Studies</full-title></periodical>
<dates><pub-dates><date>Nov 2020</date></pub-dates></dates>
<abstract>Oxygen fell quickly under snow.</abstract></record></records></xml>
"""
PUBMED_XML = """<?xml version="1.0" ?>
<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD PubMedArticle//EN" "pubmed.dtd">
<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>101</PMID><Article>
<Journal><JournalIssue><PubDate><Year>2019</Year></PubDate></JournalIssue><Title>Pond Studies</Title></Journal>
<ArticleTitle>Counting <i>newts</i> by torchlight in café ponds</ArticleTitle>
<Abstract><AbstractText>Night counts found twice as many newts.</AbstractText>
<CopyrightInformation>Marsh Press</CopyrightInformation></Abstract>
<AuthorList><Author><LastName>Müller</LastName><ForeName>Jörg</ForeName><Initials>J</Initials></Author>
<Author><LastName>Lee</LastName><ForeName>Ann</ForeName></Author></AuthorList></Article>
<KeywordList><Keyword>newts</Keyword><Keyword>torchlight</Keyword></KeywordList></MedlineCitation>
<PubmedData><ArticleIdList><ArticleId IdType="doi">10.5555/Pond.1</ArticleId></ArticleIdList></PubmedData>
</PubmedArticle><PubmedArticle><MedlineCitation><PMID>102</PMID><Article><Journal><JournalIssue>
<PubDate><MedlineDate>2020 Nov-Dec</MedlineDate></PubDate></JournalIssue><Title>Pond Studies</Title></Journal>
<ArticleTitle>Ice thickness and winter oxygen</ArticleTitle>
<Abstract><AbstractText>Oxygen fell quickly under snow.</AbstractText></Abstract>
<AuthorList><Author><LastName>Chen</LastName><ForeName>Bo</ForeName></Author></AuthorList></Article>
</MedlineCitation><PubmedData><ReferenceList><Reference><Citation>Müller J. Pond Stud. 2019.</Citation>
<ArticleIdList><ArticleId IdType="doi">10.5555/Pond.1</ArticleId><ArticleId IdType="pubmed">101</ArticleId>
</ArticleIdList></Reference></ReferenceList></PubmedData></PubmedArticle></PubmedArticleSet>
"""
FILES = {
    "library.enw": ENDNOTE_TAGGED,
    "library.xml": ENDNOTE_XML,
    "pubmed.xml": PUBMED_XML,
    "library.bib": BIBTEX,
    "library.ris": RIS,
    "pubmed.nbib": MEDLINE,
    "savedrecs.txt": WEB_OF_SCIENCE,
    "savedrecs.tsv": WEB_OF_SCIENCE_TABLE,
    "scopus.csv": CSV,
    "papers.jsonl": JSON_LINES,
    "zotero.json": CSL,
    "openalex.json": OPENALEX,
}


def jsonl(*documents):
    return "".join(json.dumps(document) + "\n" for document in documents)


def _drawn(x, y, size, text, degrees=0):
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return f"BT /F {size} Tf {cos:.4f} {sin:.4f} {-sin:.4f} {cos:.4f} {x} {842 - y} Tm ({text}) Tj ET"


def pdf(*pages, trailer=b"", drawn_at=0, shown_at=0):
    """Each page is a list of (x, y from the top, size, text[, degrees]), drawn in that order."""
    turn = {0: "1 0 0 1 0 0", 90: "0 1 -1 0 842 0", 180: "-1 0 0 -1 595 842", 270: "0 -1 1 0 0 595"}[drawn_at]
    sheet = b"/MediaBox[0 0 %s]/Rotate %d" % (b"842 595" if drawn_at % 180 else b"595 842", shown_at)
    encoding = b"<</BaseEncoding/WinAnsiEncoding/Differences[1/fi]>>"
    font = b"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Times-Roman/Encoding%s>>>>>>" % encoding
    kids = b" ".join(b"%d 0 R" % (3 + 2 * index) for index in range(len(pages)))
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"<</Type/Pages/Kids[%s]/Count %d>>" % (kids, len(pages))]
    for page in pages:
        drawing = "\n".join([f"{turn} cm", *(_drawn(*line) for line in page)])
        stream = drawing.replace("ﬁ", "\x01").encode("cp1252")
        objects.append(b"<</Type/Page/Parent 2 0 R%s%s/Contents %d 0 R>>" % (sheet, font, len(objects) + 2))
        objects.append(b"<</Length %d>>stream\n%s\nendstream" % (len(stream), stream))
    body = b"".join(b"%d 0 obj%s\nendobj\n" % (number, item) for number, item in enumerate(objects, start=1))
    return b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R" + trailer + b">>\n%%EOF"

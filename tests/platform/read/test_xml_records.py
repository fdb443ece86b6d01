from tests.platform.read.samples import PUBMED_XML


def test_pubmed_gives_references_sections_groups_and_retractions(read):
    sections = '<AbstractText Label="AIM">We count.</AbstractText><AbstractText Label="RESULT">'
    more = (
        "<Author><CollectiveName>The Pond Group</CollectiveName></Author></AuthorList>"
        "<PublicationTypeList><PublicationType>Retracted Publication</PublicationType></PublicationTypeList>"
    )
    text = PUBMED_XML.replace("<AbstractText>", sections, 1).replace("</AuthorList>", more, 1)
    first, second = read("pubmed.xml", text).documents
    assert first.abstract == "AIM: We count. RESULT: Night counts found twice as many newts."
    assert (first.id, first.authors[-1], first.retracted, second.retracted) == (
        "101",
        "The Pond Group",
        True,
        False,
    )
    assert second.references == (
        "Müller J. Pond Stud. 2019. https://doi.org/10.5555/Pond.1 https://pubmed.ncbi.nlm.nih.gov/101/",
    )

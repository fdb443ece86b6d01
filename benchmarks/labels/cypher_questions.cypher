// 100 model-written questions about the ACL Anthology, in Cypher as a user of Neo4j would type it.

// How many papers are there?
MATCH (d:Document) RETURN count(d)

// What kinds of node are there, and how many of each?
MATCH (n) RETURN labels(n) AS labels, count(*) AS nodes ORDER BY nodes DESC

// What kinds of relationship are there?
MATCH ()-[r]->() RETURN type(r) AS type, count(*) AS edges ORDER BY edges DESC

// Which labels does the graph use?
CALL db.labels() YIELD label RETURN label ORDER BY label

// What does the schema look like?
CALL db.schema.visualization()

// What is connected to what?
MATCH (a)-[r]->(b) RETURN DISTINCT labels(a)[0] AS source, type(r) AS type, labels(b)[0] AS target

// Show me one paper.
MATCH (d:Document {id: 'N19-1423'}) RETURN d

// Which properties has a concept?
MATCH (c:Concept {id: 'bert'}) UNWIND keys(c) AS key RETURN key ORDER BY key

// How many papers appeared each year?
MATCH (d:Document) WHERE d.year IS NOT NULL RETURN d.year AS year, count(*) AS papers ORDER BY year

// And in each decade?
MATCH (d:Document) RETURN toString(d.year / 10 * 10) + 's' AS decade, count(*) AS papers ORDER BY decade

// Which titles speak of hallucination?
MATCH (d:Document) WHERE toLower(d.title) CONTAINS 'hallucination' RETURN d.title, d.year ORDER BY d.year DESC, d.id LIMIT 20

// Which titles say that something is all you need?
MATCH (d:Document) WHERE d.title =~ '(?i).*all you need.*' RETURN d.title ORDER BY d.title

// What share of titles is a question?
MATCH (d:Document) RETURN round(100.0 * sum(CASE WHEN d.title ENDS WITH '?' THEN 1 ELSE 0 END) / count(*), 2) AS percent

// Are titles growing longer?
MATCH (d:Document) WHERE d.year >= 2000 RETURN d.year, avg(size(split(d.title, ' '))) AS words ORDER BY d.year

// What are the commonest first words of titles?
MATCH (d:Document) WITH head(split(d.title, ' ')) AS word RETURN word, count(*) AS n ORDER BY n DESC, word LIMIT 10

// How many papers have no abstract?
MATCH (d:Document) WHERE d.abstract IS NULL OR trim(d.abstract) = '' RETURN count(*) AS missing

// Which titles occur twice?
MATCH (d:Document) WITH d.title AS title, collect(d.id) AS ids WHERE size(ids) > 1 RETURN title, size(ids) AS copies ORDER BY copies DESC, title LIMIT 10

// Which are the latest surveys?
MATCH (d:Document {role: 'survey'}) RETURN d {.title, .year, .url} AS paper ORDER BY d.year DESC, d.id LIMIT 10

// What appeared in the last five years?
MATCH (d:Document) WHERE d.year >= date().year - 5 RETURN count(*)

// Give me page three of the papers of 2020.
MATCH (d:Document) WHERE d.year = 2020 RETURN d.id, left(d.title, 40) AS title ORDER BY d.id SKIP 40 LIMIT 20

// Who has written most?
MATCH (a:Author)<-[:WRITTEN_BY]-(d:Document) RETURN a.name AS author, count(d) AS papers ORDER BY papers DESC, author LIMIT 10

// The same, with a subquery.
MATCH (a:Author) RETURN a.name, COUNT { (a)<-[:WRITTEN_BY]-() } AS papers ORDER BY papers DESC, a.name LIMIT 10

// Who wrote the BERT paper, in order?
MATCH (:Document {id: 'N19-1423'})-[w:WRITTEN_BY]->(a) WITH a ORDER BY w.position RETURN collect(a.name) AS authors

// With whom does Christopher Manning write?
MATCH (a:Author)<-[:WRITTEN_BY]-(d)-[:WRITTEN_BY]->(b:Author) WHERE a.name =~ 'Christopher.*Manning' RETURN b.name, count(d) AS together ORDER BY together DESC, b.name LIMIT 10

// Which two people have written most together?
MATCH (a:Author)<-[:WRITTEN_BY]-(d:Document)-[:WRITTEN_BY]->(b:Author) WHERE a.name < b.name RETURN a.name, b.name, count(*) AS papers ORDER BY papers DESC, a.name, b.name LIMIT 10

// The same, as it is often written.
MATCH (a:Author)<-[:WRITTEN_BY]-(d:Document {year: 2019})-[:WRITTEN_BY]->(b:Author) WHERE id(a) < id(b) RETURN a.name, b.name, count(*) AS papers ORDER BY papers DESC LIMIT 10

// How large are teams, by year?
MATCH (d:Document)-[:WRITTEN_BY]->(a) WITH d, count(a) AS team RETURN d.year AS year, avg(team) AS mean, max(team) AS largest ORDER BY year

// What is the median team, and its spread?
MATCH (d:Document) WITH COUNT { (d)-[:WRITTEN_BY]->() } AS team RETURN percentileCont(team, 0.5) AS median, percentileDisc(team, 0.9) AS ninetieth, stDev(team) AS spread

// Whose careers are the longest?
MATCH (a:Author)<-[:WRITTEN_BY]-(d) WITH a, min(d.year) AS first, max(d.year) AS last WHERE first IS NOT NULL RETURN a.name, first, last, last - first AS span ORDER BY span DESC, a.id LIMIT 10

// How many people wrote one paper only?
MATCH (a:Author) WHERE size([(a)<-[:WRITTEN_BY]-(d) | d]) = 1 RETURN count(a)

// Who is most often the first author?
MATCH (:Document)-[:WRITTEN_BY {position: 1}]->(a:Author) RETURN a.name, count(*) AS n ORDER BY n DESC, a.name LIMIT 10

// How far apart are two authors?
MATCH (a:Author {name: 'Jacob Devlin'}), (b:Author {name: 'Dan Jurafsky'}), p = shortestPath((a)-[:WRITTEN_BY*..10]-(b)) RETURN length(p) / 2 AS steps

// By which routes?
MATCH p = allShortestPaths((a:Author {name: 'Jacob Devlin'})-[:WRITTEN_BY*]-(b:Author {name: 'Dan Jurafsky'})) RETURN [n IN nodes(p) | coalesce(n.name, n.title)] AS route

// With whom might Jacob Devlin write next?
MATCH (me:Author {name: 'Jacob Devlin'})<-[:WRITTEN_BY]-()-[:WRITTEN_BY]->(friend)<-[:WRITTEN_BY]-()-[:WRITTEN_BY]->(other) WHERE other <> me AND NOT (me)<-[:WRITTEN_BY]-()-[:WRITTEN_BY]->(other) RETURN other.name, count(DISTINCT friend) AS mutual ORDER BY mutual DESC, other.name LIMIT 10

// What are the latest three papers of the five busiest authors?
MATCH (a:Author)<-[:WRITTEN_BY]-(d) WITH a, count(d) AS n ORDER BY n DESC, a.id LIMIT 5 CALL { WITH a MATCH (a)<-[:WRITTEN_BY]-(d) RETURN d.title AS title ORDER BY d.year DESC, d.id LIMIT 3 } RETURN a.name, collect(title) AS latest

// What are the commonest surnames?
MATCH (a:Author) RETURN last(split(a.name, ' ')) AS surname, count(*) AS people ORDER BY people DESC, surname LIMIT 10

// How many newcomers has each year?
MATCH (a:Author)<-[:WRITTEN_BY]-(d:Document) WITH a, min(d.year) AS debut RETURN debut, count(a) AS newcomers ORDER BY debut

// Who has published at both ACL and EMNLP?
MATCH (a:Author) WHERE EXISTS { (a)<-[:WRITTEN_BY]-()-[:PUBLISHED_IN]->(:Venue {id: 'acl'}) } AND EXISTS { (a)<-[:WRITTEN_BY]-()-[:PUBLISHED_IN]->(:Venue {id: 'emnlp'}) } RETURN count(a) AS authors

// Which are the largest venues?
MATCH (v:Venue)<-[:PUBLISHED_IN]-(d) RETURN v.name, count(d) AS papers, min(d.year) AS since ORDER BY papers DESC, v.name LIMIT 15

// How have ACL and EMNLP grown?
UNWIND ['acl', 'emnlp'] AS venue MATCH (:Venue {id: venue})<-[:PUBLISHED_IN]-(d) RETURN venue, d.year AS year, count(*) AS papers ORDER BY venue, year

// What does each large venue write about?
MATCH (v:Venue)<-[:PUBLISHED_IN]-(d) WITH v, count(d) AS n ORDER BY n DESC, v.id LIMIT 5 MATCH (v)<-[:PUBLISHED_IN]-()-[:MENTIONS]->(c) WITH v, c, count(*) AS n ORDER BY n DESC, c.id RETURN v.name, collect(c.name)[0..5] AS concepts

// Which papers have no venue?
MATCH (d:Document) WHERE NOT (d)-[:PUBLISHED_IN]->() RETURN count(d)

// What are the commonest concepts?
MATCH (c:Concept) RETURN c.name, c.documents ORDER BY c.documents DESC, c.name LIMIT 20

// How many maps hold the five commonest?
MATCH (c:Concept) WITH c ORDER BY c.documents DESC LIMIT 5 RETURN sum(c.documents)

// How many papers mention BERT?
MATCH (c:Concept {name: 'BERT'}) RETURN size((c)<-[:MENTIONS]-()) AS papers

// Which concepts are also called something with BERT?
MATCH (c:Concept) WHERE any(alias IN c.aliases WHERE alias CONTAINS 'BERT') RETURN c.name, [a IN c.aliases WHERE a CONTAINS 'BERT'] AS spellings ORDER BY c.id

// What does NER stand for?
MATCH (c:Concept) WHERE 'NER' IN c.aliases OR c.name = 'NER' RETURN c.name, c.definition

// Which concepts have most spellings?
MATCH (c:Concept) WHERE NOT isEmpty(c.aliases) RETURN c.name, size(c.aliases) AS n, c.aliases[..3] AS some ORDER BY n DESC, c.id LIMIT 10

// How many concepts are of each kind?
MATCH (c:Concept) RETURN coalesce(c.kind, 'unknown') AS kind, count(*) ORDER BY count(*) DESC

// What goes with BERT?
MATCH (:Concept {id: 'bert'})<-[:MENTIONS]-(d)-[:MENTIONS]->(c) RETURN c.name, count(d) AS papers ORDER BY papers DESC, c.name LIMIT 15

// Which papers are about both BERT and question answering?
MATCH (d:Document)-[:MENTIONS]->(:Concept {id: 'bert'}), (d)-[:MENTIONS]->(:Concept {id: 'question-answering'}) RETURN d.title, d.year ORDER BY d.year, d.id

// Which translation papers since 2020 leave out the Transformer?
MATCH (d:Document)-[:MENTIONS]->(:Concept {id: 'machine-translation'}) WHERE d.year >= 2020 AND NOT EXISTS { MATCH (d)-[:MENTIONS]->(c) WHERE c.id = 'transformer' } RETURN count(d)

// Which papers hold all of these concepts?
WITH ['bert', 'transformer'] AS wanted MATCH (d:Document)-[:MENTIONS]->(c) WHERE c.id IN wanted WITH d, wanted, count(c) AS found WHERE found = size(wanted) RETURN d.id ORDER BY d.id

// How did BERT rise, with the years that have none?
UNWIND range(2015, 2024) AS year OPTIONAL MATCH (d:Document {year: year})-[:MENTIONS]->(:Concept {id: 'bert'}) RETURN year, count(d) AS papers ORDER BY year

// What was the top concept of each year?
MATCH (d:Document)-[:MENTIONS]->(c) WHERE 2010 <= d.year <= 2024 WITH d.year AS year, c.name AS name, count(*) AS n ORDER BY n DESC, name RETURN year, collect({name: name, papers: n})[0] AS top ORDER BY year

// What grew most from 2018 to 2023?
MATCH (d:Document)-[:MENTIONS]->(c:Concept) WHERE d.year IN [2018, 2023] WITH c, count(CASE WHEN d.year = 2018 THEN 1 END) AS before, count(CASE WHEN d.year = 2023 THEN 1 END) AS after WHERE before >= 5 RETURN c.name, before, after, toFloat(after) / before AS growth ORDER BY growth DESC, c.id LIMIT 10

// What has died out?
MATCH (c:Concept)<-[:MENTIONS]-(d) WITH c, max(d.year) AS last, count(*) AS n WHERE last < 2015 RETURN c.name, last, n ORDER BY n DESC, c.id LIMIT 10

// What is the first paper to mention attention?
MATCH (c:Concept)<-[:MENTIONS]-(d) WHERE c.name STARTS WITH 'attention' RETURN d.title, d.year ORDER BY d.year, d.id LIMIT 1

// How alike are two concepts, by their papers?
MATCH (:Concept {id: 'bert'})<-[:MENTIONS]-(d) WITH collect(d) AS ours MATCH (:Concept {id: 'transformer'})<-[:MENTIONS]-(d) WITH ours, collect(d) AS theirs WITH ours, theirs, size([d IN ours WHERE d IN theirs]) AS shared RETURN 1.0 * shared / (size(ours) + size(theirs) - shared) AS jaccard

// The same, with APOC.
MATCH (:Concept {id: 'bert'})<-[:MENTIONS]-(d) WITH collect(d) AS ours MATCH (:Concept {id: 'transformer'})<-[:MENTIONS]-(d) WITH ours, collect(d) AS theirs RETURN size(apoc.coll.intersection(ours, theirs)) AS shared

// What sets the BERT paper apart, by tf-idf?
MATCH (d:Document) WITH count(d) AS total MATCH (:Document {id: 'N19-1423'})-[m:MENTIONS]->(c) RETURN c.name, m.weight * log(toFloat(total) / c.documents) AS score ORDER BY score DESC, c.id

// Which papers are like it?
MATCH (p:Document {id: 'N19-1423'})-[a:MENTIONS]->(c)<-[b:MENTIONS]-(other) RETURN other.title, count(c) AS shared ORDER BY shared DESC, other.title LIMIT 10

// What is its concept map?
MATCH (a:Concept)-[l:LINKED {document: 'N19-1423'}]->(b:Concept) RETURN a.name, l.phrase, b.name

// Give me its card.
MATCH (d:Document {id: 'N19-1423'}) RETURN d {.title, .year, authors: COLLECT { MATCH (d)-[w:WRITTEN_BY]->(a) RETURN a.name ORDER BY w.position }, venue: head([(d)-[:PUBLISHED_IN]->(v) | v.name])} AS card

// What surrounds it?
MATCH (d:Document {id: 'N19-1423'})-[r]-(n) RETURN d, r, n

// Which way do BERT's relations point?
MATCH (c:Concept {id: 'bert'})-[r:DEPENDS_ON|NARROWER_THAN|SIMILAR_TO]-() RETURN startNode(r).name AS source, type(r) AS type, endNode(r).name AS target

// What must I know before BERT?
MATCH (:Concept {id: 'bert'})-[r:DEPENDS_ON]->(p) RETURN p.name, round(r.weight, 2) AS weight ORDER BY r.weight DESC, p.id

// And all that comes before that?
MATCH (:Concept {id: 'bert'})-[:DEPENDS_ON*]->(p) RETURN DISTINCT p.name ORDER BY p.name

// At what depth?
MATCH path = (:Concept {id: 'bert'})-[:DEPENDS_ON*1..4]->(p) RETURN p.name, min(length(path)) AS depth ORDER BY depth, p.name

// Which chains are the strongest?
MATCH p = (:Concept {id: 'bert'})-[:DEPENDS_ON*2..3]->() RETURN [n IN nodes(p) | n.name] AS chain, reduce(w = 1.0, r IN relationships(p) | w * r.weight) AS strength ORDER BY strength DESC, chain LIMIT 5

// The same, in the newer syntax.
MATCH (:Concept {id: 'bert'})-[:DEPENDS_ON]->{1,3}(p:Concept WHERE p.documents > 100) RETURN DISTINCT p.name

// With a group that repeats.
MATCH (:Concept {id: 'bert'}) ((a)-[r:DEPENDS_ON]->(b) WHERE r.weight > 0.5){1,3} (p) RETURN DISTINCT p.name

// How far is BERT from parsing, by strong links only?
MATCH (a:Concept {id: 'bert'}), (b:Concept {id: 'parsing'}) MATCH p = shortestPath((a)-[:DEPENDS_ON|SIMILAR_TO|CORRELATED_WITH*..8]-(b)) WHERE all(r IN relationships(p) WHERE r.weight > 0.2) RETURN length(p)

// Which concepts need nothing, and are needed most?
MATCH (c:Concept) WHERE NOT exists((c)-[:DEPENDS_ON]->()) MATCH (c)<-[:DEPENDS_ON]-(x) RETURN c.name, count(x) AS dependants ORDER BY dependants DESC, c.id LIMIT 10

// Are there two that need each other?
MATCH (a:Concept)-[:DEPENDS_ON]->(b)-[:DEPENDS_ON]->(a) RETURN count(*) AS circles

// Which prerequisites are implied by others?
MATCH (a:Concept)-[:DEPENDS_ON]->(b)-[:DEPENDS_ON]->(c), (a)-[:DEPENDS_ON]->(c) RETURN count(DISTINCT [a, c]) AS shortcuts

// What do two concepts both need?
MATCH (:Concept {id: 'bert'})-[:DEPENDS_ON*1..2]->(p)<-[:DEPENDS_ON*1..2]-(:Concept {id: 'neural-machine-translation'}) RETURN DISTINCT p.name

// How are the weights spread?
MATCH ()-[r:DEPENDS_ON]->() RETURN toInteger(r.weight * 10) AS tenth, count(*) AS edges ORDER BY tenth

// What are the kinds of parsing?
MATCH (c:Concept)-[:NARROWER_THAN*0..2]->(:Concept {id: 'parsing'}) RETURN DISTINCT c.name, c.documents ORDER BY c.documents DESC, c.name LIMIT 20

// What is used for machine translation?
MATCH (m:Concept)-[u:USED_FOR]->(:Concept {id: 'machine-translation'}) WHERE m.kind = 'method' RETURN m.name, u.documents ORDER BY u.documents DESC, m.id LIMIT 10

// By what is it evaluated?
MATCH (e)-[r:EVALUATES]->(:Concept {id: 'machine-translation'}) WITH e ORDER BY r.weight DESC, e.id RETURN e.kind AS kind, collect(e.name)[..5] AS names

// Where can I learn each prerequisite?
MATCH (:Concept {id: 'bert'})-[:DEPENDS_ON]->(p) OPTIONAL MATCH (d:Document)-[t:TEACHES]->(p) WHERE t.weight > 0.3 RETURN p.name, count(d) AS lessons

// Who introduced the most ideas?
MATCH (a:Author)<-[:WRITTEN_BY]-(:Document)-[:INTRODUCES]->(c:Concept) RETURN a.name, count(DISTINCT c) AS ideas ORDER BY ideas DESC, a.name LIMIT 10

// How many concepts are easy, and how many hard?
MATCH (c:Concept) RETURN CASE WHEN c.level < 0.33 THEN 'basic' WHEN c.level < 0.66 THEN 'middle' ELSE 'advanced' END AS band, count(*) AS concepts ORDER BY band

// What are the topics, and their phrases?
MATCH (t:Topic) RETURN t.name, t.phrases[0..5] AS phrases ORDER BY t.coherence DESC, t.id LIMIT 20

// The same, as one line each.
MATCH (t:Topic) RETURN t.name + ': ' + substring(reduce(s = '', p IN t.phrases[0..3] | s + ', ' + p), 2) AS line ORDER BY line LIMIT 20

// Which topics are the largest?
MATCH (t:Topic)<-[c:COVERS]-() RETURN t.name, sum(c.weight) AS mass, count(*) AS papers ORDER BY papers DESC, t.name LIMIT 10

// What is each paper's main topic, in 1990?
MATCH (d:Document {year: 1990}) CALL (d) { MATCH (d)-[c:COVERS]->(t) RETURN t ORDER BY c.weight DESC, t.id LIMIT 1 } RETURN t.name, count(*) AS papers ORDER BY papers DESC, t.name LIMIT 10

// Which topics are the youngest?
MATCH (t:Topic)<-[c:COVERS]-(d) WHERE c.weight > 0.5 RETURN t.name, avg(d.year) AS year ORDER BY max(d.id) LIMIT 10

// Which topics or concepts speak of speech?
MATCH (n) WHERE (n:Topic OR n:Concept) AND n.name CONTAINS 'speech' RETURN labels(n)[0] AS label, n.name ORDER BY label, n.name LIMIT 30

// The same, as a union.
MATCH (t:Topic) WHERE t.name CONTAINS 'speech' RETURN t.name AS name UNION MATCH (c:Concept) WHERE c.name CONTAINS 'speech' RETURN c.name AS name

// What do the dependency methods propose?
MATCH ()-[r:CANDIDATE_DEPENDENCY]->() RETURN r.method, count(*) AS edges, min(r.weight), max(r.weight) ORDER BY r.method

// Which papers are cited most?
MATCH (d:Document)<-[:CITES]-(citing) RETURN d.title, count(citing) AS citations ORDER BY citations DESC, d.title LIMIT 10

// What is cited most that is not here?
MATCH (w:Work)<-[:CITES]-() RETURN w.title, w.authors[0] AS first, count(*) AS n ORDER BY n DESC, w.title LIMIT 10

// Which papers are cited together?
MATCH (a:Document {id: 'P02-1040'})<-[:CITES]-()-[:CITES]->(b:Document) RETURN b.title, count(*) AS n ORDER BY n DESC, b.title LIMIT 10

// Who cites themselves most?
MATCH (a:Author)<-[:WRITTEN_BY]-(d)-[:CITES]->(e)-[:WRITTEN_BY]->(a) RETURN a.name, count(*) AS n ORDER BY n DESC, a.name LIMIT 10

// What is Dan Jurafsky's h-index?
MATCH (:Author {name: 'Dan Jurafsky'})<-[:WRITTEN_BY]-(d) WITH COUNT { (d)<-[:CITES]-() } AS n ORDER BY n DESC WITH collect(n) AS counts RETURN size([i IN range(0, size(counts) - 1) WHERE counts[i] >= i + 1]) AS h

// How old is a reference, on average?
MATCH (a:Document)-[:CITES]->(b) RETURN a.year AS year, avg(a.year - b.year) AS age ORDER BY year

// What share of all papers has each role?
MATCH (d:Document) WITH d.role AS role, count(*) AS n WITH collect({role: role, n: n}) AS roles, sum(n) AS total UNWIND roles AS r RETURN r.role, round(100.0 * r.n / total, 1) AS percent ORDER BY percent DESC

// Which concepts have most neighbours?
MATCH (c:Concept) WHERE c.documents > 500 RETURN c.name, COUNT { (c)--() } AS degree ORDER BY degree DESC, c.name LIMIT 10

// Queries of the random graph, one to a line. Each has rows, and the same ones as on Neo4j.

// What Ladybug's own dialect gets wrong.
MATCH (c:Concept) WHERE c.documents IS NOT NULL WITH c ORDER BY c.documents DESC LIMIT 5 RETURN sum(c.documents)
MATCH (c:Concept) RETURN sum(size([x IN c.aliases WHERE x CONTAINS 'BERT'])), count(DISTINCT c.kind), count(*)
MATCH (a:Author {id: 'a1'})<-[:WRITTEN_BY]-(d), (d)-[:WRITTEN_BY]->(b) RETURN b.id, count(*)
MATCH (a:Author {id: 'a1'})--(d)--(b:Author) RETURN b.id, count(*)
MATCH (c:Concept {id: 'c1'})-[r]-() RETURN r, type(r), startNode(r).id, labels(endNode(r))
MATCH (v:Venue {id: 'v1'})<--()-[c:COVERS]->()-[:INCLUDES]->(x) WHERE c.weight >= 0.4 RETURN x.id, c.weight
MATCH (c:Concept) WITH c ORDER BY c.id LIMIT 9 OPTIONAL MATCH (c)<-[:TEACHES]-(d {year: 3}) RETURN c.id, count(d) // in order
MATCH (c:Concept {id: 'c1'})<-[:MENTIONS]-(d) WITH d ORDER BY d.id DESC RETURN collect(d.id)[0..5]
MATCH (d:Document {id: 'none'}) RETURN sum(d.year), avg(d.year), collect(d), min(d.id), stDev(d.year), count(*)
MATCH (d:Document) WHERE d.year = '3' OR d.year = 4.0 RETURN count(*)
MATCH (n {id: 'n3'}) RETURN n, n.name, n.title, n:Topic:Concept
MATCH (a)-[r]->(b) RETURN labels(a), type(r), labels(b), count(*)

// Numbers.
RETURN -2 ^ 2, 2 ^ 3 ^ 2, -7 / 2, -7 % 2, 7 % -2, 7.5 % 2, toString(1 / 0.0), toString(-1.0 / 0), toString(1.0 % 0), 1 - -1
RETURN round(-2.5), round(-2.5, 0), round(-0.25, 1), round(2.675, 2), round(0.49999999999999994), round(1e30), ceil(-0.5)
RETURN toString(log(0)), toString(sqrt(-1)), toString(exp(1000)), toString(1e21), toString(123456789.0), toString(-0.0), 'a' + 1e-4
UNWIND ['1.9', ' 1', '1e3', '0x1', '+1', '1f', '', 'NaN', '.5', '1.', '1_0', 'inf', '-Infinity', ' TRUE '] AS x RETURN toInteger(x), toString(toFloat(x)), toBoolean(x)
RETURN toInteger(0.0 / 0), toInteger(1e30), toInteger(-1.9), 9223372036854775807, 0.0 / 0 < 1, 0.0 / 0 = 0.0 / 0, 0.0 / 0 >= 'a'
UNWIND [1, 2, 3, 4] AS x RETURN percentileCont(x, 0), percentileCont(x, 0.4), percentileDisc(x, 0.5), percentileDisc(x, 0.51), percentileDisc(x, 1)
UNWIND [[0.0, 1], [-0.0, 2], [0, 3], [-0.0, 4]] AS p RETURN p[1], p[0] < 0, p[0] >= 0, p[0] = 0, p <= [0, 0] ORDER BY p[0], p[1] // in order

// Text.
RETURN split('', ','), split(',a,,', ','), split('aé', ''), split('', ''), replace('abc', '', '-'), substring('abc', 5), '🙂' < '\uFF01'
RETURN 'a\qb\t\'', '\d', "\"", '\uD83D\uDE42', trim('\u00a0a\u2003'), toUpper('ß'), toLower('İΑΣ'), substring('a', null), round(1.5, null)
RETURN 'é' =~ '(?i)É', 'é' =~ '\\w', 'a\n' =~ 'a$', 'a\r' =~ 'a.', 'a\n' =~ '(?is)A.', 'a]' =~ 'a]', 'aa' =~ 'a*+a', 'a.' =~ '[a.]\\.'

// Lists, maps and nulls.
RETURN [1, 2][null], [1, 2][-3], [1, 2][null..], [1, 2, 3][-2..9], tail([]), head([]), [1] + null, 1 + [2], [1] + [[2]], isEmpty({})
RETURN [1, null] = [1, 2], [1, null] = [2, 2], {a: null} = {a: null}, [1] < [1, null], [1, 'a'] < [1, 2], null IN [], [1, null] IN [[1, 2]], true IN [1]
UNWIND [1, 'a', true, [1], {a: 1}, null, 0.0 / 0, 2.5, [], [null], ['a'], {b: 0}, {a: 1, b: 1}, {a: 0, c: 1}] AS x RETURN x ORDER BY x // in order
UNWIND [1, 1.0, true, 0.0, 0, [1], [1.0], null, null] AS x RETURN count(DISTINCT x), collect(DISTINCT x), min(x), max(x)
RETURN CASE null WHEN null THEN 1 ELSE 2 END, single(x IN [1, null] WHERE x = 1), all(x IN null WHERE true), false AND $number / 0 = 1
WITH {a: 1, b: null} AS m, 2 AS c, null AS n RETURN m {.*, a: 5, c, .z} AS x, m {a: 5, .*} AS y, n {.a} AS z, {a: 1, a: 2} AS w
UNWIND 5 AS x RETURN [x IN [1, 2] | x + 1], [x IN [x]], x

// Names of columns, and what ORDER BY and WHERE can see.
UNWIND [1] AS `a b` RETURN (1 + 2), COUNT( * ), `a b`, $word, 1 AS end, 2 AS order, 3 AS `a``b`
UNWIND [1] AS x RETURN (x)
WITH 1 AS b, 2 AS a, 3 AS B RETURN *, 4 AS A
MATCH (v:Venue {id: 'v1'}) WITH v {.id} RETURN v {.*}
UNWIND [1, 1, 2] AS x WITH x, count(*) AS n WHERE count(*) > 1 RETURN x, n + x
UNWIND [3, 1, 2] AS x WITH x AS y ORDER BY x LIMIT 2 WHERE x > 1 RETURN y
UNWIND [[1, 2], [2, 1]] AS x WITH x[0] AS a, x[1] AS b RETURN a AS b, b AS a ORDER BY a // in order
MATCH (d:Document) RETURN d.year, d.year * count(*) AS n ORDER BY d.year + 1 DESC // in order
MATCH (v:Venue) RETURN DISTINCT v AS w ORDER BY v.id LIMIT 3 // in order
MATCH (v:Venue)<--(d) WITH v, count(d) + COUNT { (v)--() } AS n, collect(d.id) AS ids ORDER BY size(ids), v.id RETURN v.id, n // in order
RETURN 1 AS a, 2 AS b UNION RETURN 2 AS b, 1 AS a

// Patterns and subqueries.
MATCH p = (a:Topic)-[r:SIMILAR_TO]-(a) RETURN p, r
MATCH p = (:Topic {id: 't1'})<-[r:DEPENDS_ON*0..2]-()-[:INCLUDES]->() RETURN p, r
MATCH p = ()-[r:DEPENDS_ON]->{1,2}(t:Topic) WHERE t.id < 'n2' RETURN p, r
MATCH (a:Topic {id: 't1'})-[:!COVERS]-(b) RETURN b.id
MATCH (a:Topic {id: 't1'})-[:DEPENDS_ON*]->(b) RETURN DISTINCT b.id
MATCH (a:Topic {id: 't1'}) MATCH (b:Topic) WHERE a <> b RETURN b.id, length(shortestPath((a)-[:DEPENDS_ON*]-(b)))
MATCH (a:Topic), (b:Topic {id: 't1'}), p = allShortestPaths((a)-[:SIMILAR_TO*]->(b)) WHERE a <> b RETURN p
OPTIONAL MATCH (a:Topic {id: 'none'}) OPTIONAL MATCH p = (a)-[r*1..2]->(b) RETURN a, p, r, b.id, a:Topic, labels(a), COUNT { (a)--() }, exists((a)--()), [(a)--(x) | x]
MATCH (t:Topic) WITH collect(t) AS all UNWIND all AS t MATCH (t)-[:INCLUDES]->(c) WHERE t IN all RETURN count(c)
MATCH (t:Topic) RETURN t.id, size([p = (t)-[:DEPENDS_ON*2]->(x) WHERE x.level > 0 | length(p)]), CASE WHEN (t)-[:SIMILAR_TO]->() THEN 1 END
UNWIND $words AS word MATCH (c:Concept) WHERE toLower(c.name) = word RETURN word, count(*)
MATCH (a:Author)<--(d) WITH a WHERE EXISTS { (d)-[:CITES]->() } RETURN count(*)
MATCH (a:Author {id:'a1'})<--(d) RETURN a.id, {id: a.id, n: count(d)}
MATCH (a:Author) WHERE EXISTS { MATCH (a)<--(d) WITH d WHERE d.year > 3 } RETURN count(*)
MATCH (a:Author) WHERE COUNT { MATCH (a)<--(d) WITH d.year AS y, count(*) AS n RETURN y } > 3 RETURN count(*)
MATCH (a:Topic) WHERE (a)-[:SIMILAR_TO]-()-[:SIMILAR_TO]-(a) RETURN count(*)
MATCH (a:Topic)-[:SIMILAR_TO]-(b) WHERE (a)-[:SIMILAR_TO]-(b) RETURN count(*)
MATCH (a:Topic {id:'t1'}), (b:Topic) WHERE a<>b MATCH p=allShortestPaths((a)-[:SIMILAR_TO*..4]-(b)) WHERE all(n IN nodes(p)[1..-1] WHERE n.level > 0) RETURN p
MATCH (a:Topic {id:'t1'}), (b:Topic) WHERE a<>b MATCH p=allShortestPaths((a)-[:CANDIDATE_DEPENDENCY*..4]-(b)) WHERE length(p) > 1 OR b.level > 1 RETURN p
MATCH p=(a:Topic)-[:DEPENDS_ON]-(b) RETURN count(DISTINCT p), count(DISTINCT relationships(p)), count(DISTINCT nodes(p))
MATCH (t:Topic {id: 't1'}) CALL { WITH t MATCH (t)-->(x) RETURN x UNION WITH t MATCH (t)<--(x) RETURN x } RETURN x.id
UNWIND [1, 2] AS n CALL { MATCH (t:Topic) RETURN count(t) AS topics } CALL (*) { WITH 1 AS one RETURN n + one AS m } RETURN *
UNWIND [1, 2] AS n RETURN COUNT { UNWIND [1, 1, n] AS x RETURN x UNION RETURN 2 AS x }, COLLECT { WITH 5 AS m RETURN m + n }
CALL db.labels() YIELD label AS name WHERE name < 'W' RETURN name
CALL db.relationshipTypes()

// Neo4j gives no rows for these, so neither may the embedded graph.
MATCH (c:Concept) RETURN size((c)<-[:MENTIONS]-())
MATCH (c:Concept) RETURN list_filter(c.aliases, x -> x CONTAINS 'BERT')
MATCH (c:Concept) RETURN reverse(c.aliases)
MATCH (c:Concept) WHERE exists(c.name) RETURN c
MATCH (c:Concept) WHERE (c)-->(other) RETURN c
MATCH (c:Concept) WHERE c.uses RETURN c
MATCH (c:Concept) WHERE count(*) > 1 RETURN c
MATCH (c:Concept) WITH c.name RETURN 1
MATCH (c:Concept) RETURN c.uses + count(*)
MATCH (c:Concept) RETURN count(*) + COUNT { (c)--() }
MATCH (c:Concept) RETURN c.name, count(*) ORDER BY c.id
MATCH (c:Concept) RETURN DISTINCT c.name ORDER BY c.id
MATCH (c:Concept) RETURN c.name ORDER BY count(*)
MATCH (c:Concept) RETURN c LIMIT c.uses
MATCH (c:Concept) RETURN c LIMIT -1
MATCH (c:Concept) RETURN sum(c.name)
MATCH (c:Concept) RETURN count(count(c))
MATCH (c:Concept) RETURN count(rand())
MATCH (c:Concept) CALL { RETURN c.id AS id } RETURN id
MATCH (c:Concept) CALL { WITH c WHERE c.uses > 1 RETURN 1 AS one } RETURN one
MATCH (c:Concept) RETURN COUNT { WITH 1 AS c RETURN c }
MATCH (c:Concept)-[c]->() RETURN 1
MATCH (a:Topic), (b:Topic), p = shortestPath((a)-[:DEPENDS_ON*]->(b)) RETURN p
MATCH (a:Topic {id: 't1'}), (b:Topic {id: 't2'}), p = shortestPath((a)-[*2..3]->(b)) RETURN p
MATCH (a:Topic)-[:DEPENDS_ON*1..2]->()-[:INCLUDES]->{1,2}() RETURN 1
MATCH p = (:Topic)-->() RETURN size(p)
MATCH (:Topic)-[r:DEPENDS_ON*1..2]->() RETURN r.weight
RETURN 9223372036854775807 + $number
RETURN 9223372036854775808
RETURN $number / 0
RETURN 010
RETURN 1 != 2
RETURN 'a' + true
RETURN 1 =~ 'a'
RETURN 'a' =~ '('
RETURN left('a', -1)
RETURN [1][1.0]
RETURN range(1, null)
RETURN toInteger([1])
RETURN [x IN [1] | count(*)]
RETURN 1 AS a UNION RETURN 1 AS b
UNWIND [1] AS x UNWIND [2] AS x RETURN x
MATCH (a:Topic) WHERE (a)--(:Topic WHERE a.level > 0) RETURN a
MATCH (a:Author) RETURN size([(a)<-[:WRITTEN_BY]-(d) | d]) = $word
MATCH (a:Author) RETURN [EXISTS { MATCH (a)<--(d) WITH count(*) AS n WHERE n > 1 }, a.id]

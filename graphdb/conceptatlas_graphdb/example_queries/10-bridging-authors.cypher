// Authors who bridge two topics. Each topic is picked by a concept that it includes.
MATCH (:Concept {id: 'machine-translation'})<-[:INCLUDES]-(:Topic)<-[c:COVERS]-(d:Document)
      -[:WRITTEN_BY]->(a:Author)
WHERE c.weight >= 0.3
WITH a.id AS id, count(DISTINCT d.id) AS on_translation
MATCH (:Concept {id: 'language-model'})<-[:INCLUDES]-(:Topic)<-[c:COVERS]-(d:Document)
      -[:WRITTEN_BY]->(a:Author)
WHERE c.weight >= 0.3 AND a.id = id
WITH id, a.name AS author, on_translation, count(DISTINCT d.id) AS on_language_models
RETURN author, on_translation, on_language_models
ORDER BY on_translation * on_language_models DESC, id LIMIT 10

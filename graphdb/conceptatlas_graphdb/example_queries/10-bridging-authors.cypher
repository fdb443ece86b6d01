// Authors who bridge two topics. Each topic is picked by a concept that it includes.
MATCH (c:Concept)<-[:INCLUDES]-(:Topic)<-[share:COVERS]-(d:Document)
WHERE c.id IN ['machine-translation', 'language-model']
WITH c, share, d WHERE share.weight >= 0.5
WITH DISTINCT c.id AS side, d
MATCH (d)-[:WRITTEN_BY]->(a:Author)
WITH a.id AS id, a.name AS author,
     sum(CASE WHEN side = 'machine-translation' THEN 1 ELSE 0 END) AS on_translation,
     sum(CASE WHEN side = 'language-model' THEN 1 ELSE 0 END) AS on_language_models
WHERE on_translation > 0 AND on_language_models > 0
RETURN author, on_translation, on_language_models
ORDER BY on_translation * on_language_models DESC, id LIMIT 10

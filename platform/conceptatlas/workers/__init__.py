"""The pipeline's second runner: Celery workers on Redis, who share the atlas folder."""

import importlib
import json
import sys

from tools.job import Job

job = Job(json.loads(sys.argv[1]))
getattr(importlib.import_module(f"tools.{job.tool}"), job.task)(job)
(job.folder / "result.json").write_text(json.dumps(job.result))

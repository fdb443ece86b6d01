import os
import resource
from contextlib import closing

from conceptatlas_graphdb.child import Child
from conceptatlas_graphdb.embedded import sandbox_child


def test_a_child_that_changes_files_keeps_to_the_limit_that_it_inherited(sample_file):
    inherited = 2**37, resource.getrlimit(resource.RLIMIT_AS)[1]
    with closing(Child(os.environ, [sandbox_child.__name__])) as child:
        child.call(resource.setrlimit, resource.RLIMIT_AS, inherited)
        child.call(sandbox_child.start, sample_file, 1024)
        assert child.call(resource.getrlimit, resource.RLIMIT_AS)[0] < inherited[0]
        child.call(sandbox_child.forget)
        assert child.call(resource.getrlimit, resource.RLIMIT_AS) == inherited

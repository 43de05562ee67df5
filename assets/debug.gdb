# What `warplab check --debug` has gdb do: run until the runner stops, then go up to the student's own code.
set confirm off
set pagination off
set debuginfod enabled off
set print thread-events off
handle SIGALRM stop print nopass
tbreak warplab::stop_for_debugger
run
python
def is_stub(frame):
    # A launch goes through a function that the compiler has made, at the kernel's line.
    if (frame.name() or "").startswith("__device_stub__"):
        return True
    return any(symbol.name == "__cuda_0" for symbol in frame.block())
def is_own(frame):
    source = frame.find_sal().symtab
    return source and source.filename.startswith("source/") and not is_stub(frame)
frame = gdb.newest_frame() if gdb.selected_inferior().pid else None
while frame and not is_own(frame):
    frame = frame.older()
if frame:
    frame.select()
    gdb.execute("frame")
end

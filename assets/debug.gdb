# What `warplab check --debug` has gdb do: run until the runner stops, then go up to the student's own code.
set confirm off
set pagination off
set debuginfod enabled off
set print thread-events off
handle SIGALRM stop print nopass
tbreak warplab::stop_for_debugger
run
python
frame = gdb.newest_frame() if gdb.selected_inferior().pid else None
while frame and not (frame.find_sal().symtab and frame.find_sal().symtab.filename.startswith("source/")):
    frame = frame.older()
if frame:
    frame.select()
    gdb.execute("frame")
end

from agentcourse.cli import main

main(prog_name="agentcourse")

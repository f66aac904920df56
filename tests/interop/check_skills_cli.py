import httpx2


def test_the_skills_cli_installs_every_file_of_the_skill(node, live, tmp_path):
    project = tmp_path / "project"
    project.mkdir()

    added = node.run("skills", "add", live.url, "--yes", "--agent", "claude-code", cwd=project, HOME=str(tmp_path))

    assert added.returncode == 0, added.stdout + added.stderr
    installed = project / ".claude/skills/oneself"
    for file in ["SKILL.md", "references/connecting.md", "references/pages.md"]:
        served = httpx2.get(f"{live.url}/.well-known/agent-skills/oneself/{file}", trust_env=False)
        assert (installed / file).read_text() == served.text
    assert f"{live.url}/mcp" in (installed / "SKILL.md").read_text()

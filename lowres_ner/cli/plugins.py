import click

from lowres_ner.plugin import registry


@click.command("plugins")
def command() -> None:
    """List what the installed plugins provide. Exits with 1 if one is broken or two claim one name."""
    clash = False
    for kind in registry.ALL:
        click.echo(f"{kind.kind}s")
        for name, claims in sorted(kind.claims().items()):
            clash |= len(claims) > 1
            note = "  (claimed twice: uninstall one)" if len(claims) > 1 else ""
            click.echo(f"  {name:<20} {', '.join(plugin for plugin, _ in claims)}{note}")
    if registry.broken:
        click.echo("broken plugins")
        for plugin, reason in registry.broken.items():
            click.echo(f"  {plugin:<20} {reason}")
    if clash or registry.broken:
        raise SystemExit(1)

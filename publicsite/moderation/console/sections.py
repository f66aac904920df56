"""Registers the console's sections. No model with private content belongs here."""

from accounts.models import User
from accounts.signup.models import Invitation
from grants.oauth.models import Client
from publicsite.models import Profile
from publicsite.moderation.console.accounts import Accounts
from publicsite.moderation.console.clients import Clients
from publicsite.moderation.console.decisions import Decisions
from publicsite.moderation.console.lists import Log, NewProfiles
from publicsite.moderation.console.reports import Reports
from publicsite.moderation.console.signup import Signup
from publicsite.moderation.console.site import Console
from publicsite.moderation.models import AuditEntry, Decision, Report

console = Console()
console.register(Report, Reports)
console.register(Decision, Decisions)
console.register(Profile, NewProfiles)
console.register(User, Accounts)
console.register(Client, Clients)
console.register(Invitation, Signup)
console.register(AuditEntry, Log)

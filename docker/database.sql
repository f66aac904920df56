-- Run once by a superuser, with DATABASE_PASSWORD in psql's environment.
-- The application's role is an ordinary one, because row-level security does not bind a superuser.
\getenv password DATABASE_PASSWORD
CREATE ROLE oneself LOGIN NOSUPERUSER NOBYPASSRLS PASSWORD :'password';
CREATE DATABASE oneself OWNER oneself;
\connect oneself
CREATE EXTENSION IF NOT EXISTS vector;

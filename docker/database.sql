-- Run once by a superuser, with DATABASE_PASSWORD in psql's environment.
-- The application's role is an ordinary one, because row-level security does not bind a superuser.
\getenv password DATABASE_PASSWORD
CREATE ROLE oneself LOGIN CREATEDB NOSUPERUSER NOBYPASSRLS PASSWORD :'password';
-- CREATEDB, and the extension in the template, let `oneself backup --trial` make its scratch database.
\connect template1
CREATE EXTENSION IF NOT EXISTS vector;
CREATE DATABASE oneself OWNER oneself;

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using OpenRA;
using OpenRA.FileSystem;
using OpenRA.Mods.Common.UpdateRules;

namespace Stavka.Host
{
	/// <summary>Rewrites a map with the engine's own updater.</summary>
	public static class MapUpdate
	{
		/// <summary>Takes the map to be from this many releases ago; 0 changes nothing. Says whether it then loads.</summary>
		public static string Apply(string path, int releases)
		{
			var known = UpdatePath.KnownPaths.Reverse().ToArray();
			var since = releases > 0 ? known[releases - 1] : "";
			var notes = new List<string>();
			var fault = "";
			try
			{
				if (releases > 0)
					Rewrite(path, since, notes);

				Maps.Load(path);
			}
			catch (Exception e)
			{
				fault = MapFault.Cause(e);
			}

			return JsonWriter.Message("updated").Put("since", since).Put("fault", fault).Put("notes", notes)
				.Put("oldest", releases == known.Length).EndMessage();
		}

		static void Rewrite(string path, string since, List<string> notes)
		{
			using var package = (IReadWritePackage)new Folder(Path.GetDirectoryName(path)).OpenPackage(Path.GetFileName(path), Game.ModData.ModFiles);
			foreach (var rule in UpdatePath.FromSource(Game.ModData.ObjectCreator, since))
			{
				// The engine's rules last as long as the process, and some keep their notes on earlier maps.
				var fresh = (UpdateRule)Activator.CreateInstance(rule.GetType());
				notes.AddRange(UpdateUtils.UpdateMap(Game.ModData, package, fresh, out var files, new HashSet<string>()));
				files.Save();
			}
		}
	}
}

using System;
using System.Collections;
using System.IO;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Security.Cryptography;

namespace Stavka.Host
{
	/// <summary>Finds the engine's assemblies, then starts the host. Nothing here may mention an engine type.</summary>
	public static class Program
	{
		/// <param name="args">The folders of the engine's assemblies, of its mods folder, of our mod, and for its logs.</param>
		public static void Main(string[] args)
		{
			try
			{
				LoadEngine(args[0]);
				Serve(args);
			}
			catch (Exception e)
			{
				Console.Error.WriteLine(e);
			}

			// The engine's logging thread would keep the process alive.
			Environment.Exit(1);
		}

		[MethodImpl(MethodImplOptions.NoInlining)]
		static void Serve(string[] args) => Headless.Serve(args[1], args[2], args[3]);

		static void LoadEngine(string folder)
		{
			AppDomain.CurrentDomain.AssemblyResolve += (_, wanted) =>
			{
				var path = Path.Combine(folder, new AssemblyName(wanted.Name).Name + ".dll");
				return File.Exists(path) ? Assembly.LoadFrom(path) : null;
			};

			// The engine loads each mod assembly afresh unless it knows its hash, and two copies would not share types.
			var known = (IDictionary)Assembly.Load("OpenRA.Game").GetType("OpenRA.ObjectCreator")
				.GetField("ResolvedAssemblies", BindingFlags.NonPublic | BindingFlags.Static).GetValue(null);
			using var sha1 = SHA1.Create();
			foreach (var assembly in new[] { Assembly.Load("OpenRA.Mods.Common"), Assembly.Load("OpenRA.Mods.Cnc"), typeof(Program).Assembly })
				known[BitConverter.ToString(sha1.ComputeHash(File.ReadAllBytes(assembly.Location))).Replace("-", "").ToLowerInvariant()] = assembly;
		}
	}
}

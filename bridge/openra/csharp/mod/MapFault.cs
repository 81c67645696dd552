using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using OpenRA;

namespace Stavka
{
	/// <summary>Puts into words why the engine could not load a map.</summary>
	public static class MapFault
	{
		const int LongestCause = 1000;

		/// <summary>Null unless the engine has dropped the map's own rules for the stock ones.</summary>
		public static string InRules(Map map) => map.InvalidCustomRules ? Cause(map.InvalidCustomRulesException) : null;

		/// <summary>The messages from the outermost inward, without those of mere wrappers.</summary>
		public static string Cause(Exception fault)
		{
			var messages = new List<string>();
			for (var e = fault; e != null; e = e.InnerException)
				if (e.InnerException == null || e is not (AggregateException or TargetInvocationException))
					messages.Add(e.Message.Trim());

			var cause = string.Join(" ", messages.Distinct());
			return cause.Length > LongestCause ? cause.Substring(0, LongestCause) : cause;
		}
	}
}
